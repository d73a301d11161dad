"""The scheduler service: which questions are worth asking next."""
