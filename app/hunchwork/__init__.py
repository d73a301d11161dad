"""Hunchwork: a crowd proposes what predicts an outcome, and a model says which hunches hold."""
