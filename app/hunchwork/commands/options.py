"""The options that several commands share. A setting can also be given as a HUNCHWORK_* variable."""

import functools
import math
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from hunchwork.settings import DEFAULT_DATA, DEFAULT_PORT, Listening, Location, Messaging, Storage

Command = Callable[..., None]
A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class NumberRange(click.FloatRange):
    """Click's own lets NaN through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        return self.fail(f"{value} is not a number.", param, ctx) if math.isnan(number) else number


with_codebook = click.option(
    "--codebook", type=A_FILE, help="A table with each column's text, type, scale and bounds."
)
with_sheet = click.option(
    "--sheet", metavar="NAME", help="The worksheet, if several have the outcome's column."
)


def _setting(name: str, help_text: str, **details: Any) -> Callable[[Command], Command]:
    variable = "HUNCHWORK_" + name.removeprefix("--").replace("-", "_").upper()
    details.setdefault("show_default", True)
    return click.option(name, envvar=variable, show_envvar=True, help=help_text, **details)


def _gathered_as(
    argument: str, shape: type[Any], *options: Callable[[Command], Command]
) -> Callable[[Command], Command]:
    """A decorator that adds the options, and hands the command their values as one object."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathering(**values: Any) -> None:
            gathered = shape(**{field.name: values.pop(field.name) for field in fields(shape)})
            command(**values, **{argument: gathered})

        decorated: Command = gathering
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


_where_the_log_is = (
    _setting(
        "--data",
        "The folder of the embedded log.",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        show_default=str(DEFAULT_DATA),
    ),
    _setting("--kafka", "The log is on Kafka instead.", metavar="HOST:PORT"),
    _setting("--topic", "The Kafka topic.", default=Storage.topic),
)

with_location = _gathered_as(
    "location",
    Location,
    click.argument("source", required=False, type=click.Path(path_type=Path)),
    click.option("--study", metavar="ID", help="Not needed if the log holds just one study."),
    *_where_the_log_is,
)

with_storage = _gathered_as(
    "storage",
    Storage,
    *_where_the_log_is,
    _setting("--redis", "Where services on Kafka keep their snapshots.", metavar="URL"),
    _setting(
        "--secret", "Encrypts contact details. Without Kafka, one is made in the data folder.", metavar="TEXT"
    ),
)

_POSITIVE = click.IntRange(min=1)
with_listening = _gathered_as(
    "listening",
    Listening,
    _setting("--host", "The address to listen on.", default="127.0.0.1"),
    _setting("--port", "0 picks a free one.", type=click.IntRange(0, 65535), show_default=str(DEFAULT_PORT)),
    _setting("--metrics-port", "Serve Prometheus metrics here.", type=click.IntRange(1, 65535)),
    _setting("--trusted-proxies", "Addresses or networks whose X-Forwarded-* headers count.", metavar="LIST"),
    _setting("--login-links", "Print login links at start.", type=bool, default="on", metavar="on|off"),
    _setting("--rate-limits", "Off is for load tests.", type=bool, default="on", metavar="on|off"),
    _setting("--joins-per-day", "To one study, from one network.", type=_POSITIVE, default=750),
    _setting("--writes-per-minute", "By one participant.", type=_POSITIVE, default=600),
    _setting("--proposals-per-hour", "By one participant.", type=_POSITIVE, default=60),
)

with_messaging = _gathered_as(
    "messaging",
    Messaging,
    _setting("--public-url", "The site's address, for links in emails and for a webhook.", metavar="URL"),
    _setting("--telegram-token", "Runs a Telegram bot. Prefer the variable: it is a secret.", metavar="TEXT"),
    _setting("--telegram-api", "Telegram's Bot API.", default=Messaging.telegram_api, metavar="URL"),
    _setting("--telegram-webhook", "Off is long polling.", type=bool, default="off", metavar="on|off"),
    _setting("--smtp", "Sends email reminders: smtp://user:password@host:587, or smtps://.", metavar="URL"),
    _setting("--smtp-tls", "Off is for a relay on this machine.", type=bool, default="on", metavar="on|off"),
    _setting("--mail-from", "The address that emails come from.", metavar="ADDRESS"),
)
