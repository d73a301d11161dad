"""Where a process keeps its data, and how it listens."""

from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_DATA = Path("hunchwork-data")
DEFAULT_PORT = 8000


@dataclass(frozen=True)
class Storage:
    """The log is on Kafka if `kafka` is given, and otherwise in the `data` folder."""

    data: Path | None = None
    kafka: str | None = None
    topic: str = "hunchwork.events"
    redis: str | None = None
    # Separated by commas, the newest first.
    secret: str | None = None


@dataclass(frozen=True)
class Listening:
    host: str
    port: int | None
    metrics_port: int | None
    trusted_proxies: str | None
    login_links: bool
    rate_limits: bool
    joins_per_day: int
    writes_per_minute: int
    proposals_per_hour: int


@dataclass(frozen=True)
class Location:
    """A study to read: in `source`, a data folder or an exported log, or else where `Storage` keeps it."""

    source: Path | None = None
    study: str | None = None
    data: Path | None = None
    kafka: str | None = None
    topic: str = Storage.topic


@dataclass(frozen=True)
class Messaging:
    """How a gateway reaches people outside its pages. By default it does not."""

    public_url: str | None = None
    telegram_token: str | None = field(default=None, repr=False)
    telegram_api: str = "https://api.telegram.org"
    telegram_webhook: bool = False
    smtp: str | None = field(default=None, repr=False)
    smtp_tls: bool = True
    mail_from: str | None = None
