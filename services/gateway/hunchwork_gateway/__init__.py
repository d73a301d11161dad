"""The gateway service: the HTTP API and the pages."""
