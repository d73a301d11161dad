"""Ports on the loopback interface."""

import socket

from tests.infra.errors import InfraError

LOOPBACK = "127.0.0.1"


def free_port(wanted: int = 0) -> int:
    """`wanted` if nothing listens on it, or any free port for 0."""
    try:
        with socket.create_server((LOOPBACK, wanted)) as listener:
            return listener.getsockname()[1]
    except (OSError, OverflowError) as error:
        raise InfraError(f"Port {wanted} is taken or not allowed. Free it, or choose another.") from error
