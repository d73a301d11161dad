"""The ingest service: counts and distributions of a study's matrix."""
