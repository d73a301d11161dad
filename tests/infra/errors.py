class InfraError(Exception):
    """Something the tests need is missing or did not start. The message says what to do."""
