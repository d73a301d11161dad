"""The owner's dashboard. `hunchwork report` shows the same figures."""
