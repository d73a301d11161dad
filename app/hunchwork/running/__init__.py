"""A running process: what `serve` and `run` wire together, its HTTP server, its log and its vitals."""
