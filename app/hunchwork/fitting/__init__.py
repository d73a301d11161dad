"""What `hunchwork fit` does around one modelling cycle: its input, its progress and its report."""
