"""TLS and SASL for every Kafka client. They come from the environment, to keep a password out of `ps`."""

import asyncio
import os
import ssl
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hunchwork_shared.errors import Invalid

MECHANISMS = ("SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN")
FAREWELL_S = 1.0


@dataclass(frozen=True)
class KafkaSecurity:
    tls: ssl.SSLContext | None
    username: str | None
    password: str | None = field(repr=False)
    mechanism: str

    @classmethod
    def from_environment(cls) -> "KafkaSecurity":
        username, password = os.getenv("HUNCHWORK_KAFKA_USERNAME"), os.getenv("HUNCHWORK_KAFKA_PASSWORD")
        authority = os.getenv("HUNCHWORK_KAFKA_CA_FILE") or None
        mechanism = (os.getenv("HUNCHWORK_KAFKA_MECHANISM") or MECHANISMS[0]).upper()
        # A password crosses the network in the clear only if the operator says so.
        tls = (os.getenv("HUNCHWORK_KAFKA_TLS") or ("on" if username or authority else "off")).lower()
        if tls not in ("on", "off"):
            raise Invalid("HUNCHWORK_KAFKA_TLS is `on` or `off`.")
        if mechanism not in MECHANISMS:
            raise Invalid(f"HUNCHWORK_KAFKA_MECHANISM is one of {', '.join(MECHANISMS)}.")
        if bool(username) != bool(password):
            raise Invalid("HUNCHWORK_KAFKA_USERNAME and HUNCHWORK_KAFKA_PASSWORD go together.")
        try:
            context = ssl.create_default_context(cafile=authority) if tls == "on" else None
        except OSError as error:
            raise Invalid(f"HUNCHWORK_KAFKA_CA_FILE cannot be used: {error}.") from None
        return cls(context, username or None, password, mechanism)

    def client_options(self) -> dict[str, Any]:
        transport = "SSL" if self.tls else "PLAINTEXT"
        if not self.username:
            return {"security_protocol": transport, "ssl_context": self.tls}
        return {
            "security_protocol": f"SASL_{transport}",
            "ssl_context": self.tls,
            "sasl_mechanism": self.mechanism,
            "sasl_plain_username": self.username,
            "sasl_plain_password": self.password,
        }


async def hang_up(closing: Awaitable[None]) -> None:
    """Close a client. Over TLS that waits 30 seconds for a farewell which Kafka does not always send."""
    with suppress(TimeoutError):
        await asyncio.wait_for(closing, FAREWELL_S)
