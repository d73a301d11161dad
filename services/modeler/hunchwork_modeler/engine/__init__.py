"""One modelling cycle, from a table to a result. It knows nothing of studies or logs."""

# Raised whenever the same table, settings and seed would give another result.
ENGINE_VERSION = 1
