"""Encrypts emails, chat ids and recruitment ids under the deployment's secret, which is never in the log."""

import base64
import hmac
from functools import cached_property

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from hunchwork_shared.errors import Conflict, Invalid

SHORTEST_SECRET = 32


class Sealer:
    """The first secret seals. The others still open, so that a secret can be rotated."""

    def __init__(self, secrets: tuple[str, ...] = ()) -> None:
        if any(len(secret) < SHORTEST_SECRET for secret in secrets):
            raise Invalid(
                "HUNCHWORK_SECRET must be at least {length} random characters.", length=SHORTEST_SECRET
            )
        self._secrets = secrets

    @property
    def has_secret(self) -> bool:
        return bool(self._secrets)

    def seal(self, text: str) -> str:
        return self._cipher.encrypt(text.encode()).decode()

    def open(self, sealed: str) -> str | None:
        """None if it was not sealed under one of these secrets."""
        try:
            return self._cipher.decrypt(sealed.encode()).decode()
        except InvalidToken:
            return None

    def lookups(self, study_id: str, channel: str, text: str) -> list[str]:
        """Names by which a contact can be found without being read: the one to store, then older ones."""
        return [key.hex()[:32] for key in self._keys(f"lookup/{study_id}/{channel}/{text}")]

    @cached_property
    def _cipher(self) -> MultiFernet:
        return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in self._keys("seal")])

    def _keys(self, purpose: str) -> list[bytes]:
        if not self._secrets:
            raise Conflict(
                "This server cannot keep contact details: its operator has not set HUNCHWORK_SECRET."
            )
        return [hmac.digest(secret.encode(), purpose.encode(), "sha256") for secret in self._secrets]
