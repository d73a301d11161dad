"""A simulated crowd runs a study from a table, through the same gateway and services as people."""
