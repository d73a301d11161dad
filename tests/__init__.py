"""A regular package, so that a stray top-level `tests` from some dependency cannot shadow it."""
