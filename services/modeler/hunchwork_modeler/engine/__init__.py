"""One modelling cycle, from a table to a result. It knows nothing of studies or logs."""
