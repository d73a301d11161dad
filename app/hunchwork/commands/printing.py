"""What several commands print."""

import sys
from collections.abc import Sequence

import click


def echo_text(text: str | bytes) -> None:
    """Redirected output on Windows has a code page that lacks some of the characters in a report."""
    if isinstance(text, str):
        encoding = sys.stdout.encoding or "utf-8"
        text = text.replace("−", "-").encode(encoding, "replace").decode(encoding)
    click.echo(text)


def warn_of_undecodable(positions: Sequence[int]) -> None:
    if positions:
        click.echo(
            f"Warning: skipped records that are not events: {len(positions):,}, "
            f"the first at position {positions[0]:,}.",
            err=True,
        )
