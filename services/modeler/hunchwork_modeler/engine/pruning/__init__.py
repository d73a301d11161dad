"""Removing the examples, participants, questions and sources that are shown to do harm."""
