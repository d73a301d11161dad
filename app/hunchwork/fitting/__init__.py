"""What `hunchwork fit` does around one modelling cycle: its input and its report."""
