"""`hunchwork replay`."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, get_args

import click
import msgspec

from hunchwork.commands.options import with_location
from hunchwork.commands.printing import echo_text, warn_of_undecodable
from hunchwork.commands.progress import showing_progress
from hunchwork.settings import Location
from hunchwork_shared.model_settings import ModelName

if TYPE_CHECKING:
    from hunchwork.analysis.verification import Check

# 1 is any other error, and 2 a mistake on the command line.
DIFFERS = 3


@click.command()
@with_location
@click.option("--position", type=click.IntRange(min=1), metavar="N", help="Stop after this position.")
@click.option("--time", metavar="2027-01-31T18:00", help="Stop at this time: UTC, unless it names a zone.")
@click.option("--without-participant", "participants", multiple=True, metavar="ID", help="May be repeated.")
@click.option(
    "--without-source",
    "sources",
    multiple=True,
    metavar="NAME",
    help="What a panel's answers and examples cite. In a survey: live, import or simulated.",
)
@click.option("--without-agents", "agents", is_flag=True, help="Leave out every AI agent.")
@click.option("--model", type=click.Choice(get_args(ModelName)), help="In place of the study's own.")
@click.option("--verify", is_flag=True, help=f"Recompute published results. Exits {DIFFERS} if one differs.")
@click.option("--latest", type=click.IntRange(min=1), metavar="N", help="Verify only the latest N.")
@click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
def replay(
    location: Location,
    position: int | None,
    time: str | None,
    participants: tuple[str, ...],
    sources: tuple[str, ...],
    agents: bool,
    model: str | None,
    verify: bool,
    latest: int | None,
    as_json: bool,
) -> None:
    """Recompute a study from its log, or ask what if.

    SOURCE is a data folder or an exported log. The study may be running: nothing is written.
    """
    from hunchwork.analysis import verification
    from hunchwork.analysis.replaying import AS_RECORDED, Replay, WhatIf, stop_at
    from hunchwork.log_readers import open_history

    stop, what_if = stop_at(position, time), WhatIf(participants, sources, agents, model)
    verify = verify or latest is not None
    if verify and what_if != AS_RECORDED:
        raise click.UsageError("--verify checks what was published, so it cannot go with a what-if.")
    with showing_progress("Replaying") as progress, open_history(location) as history:
        if verify:
            checks = verification.verify(history, stop, latest, progress)
            text = _json({"checks": checks, "undecodable": history.undecodable}) if as_json else _text(checks)
        else:
            replayed = Replay(history, stop, what_if)
            text = _json(replayed.as_dict()) if as_json else repr(replayed)
    echo_text(text)
    warn_of_undecodable(history.undecodable)
    if verify and any(each.finding == "differing" for each in checks):
        raise click.exceptions.Exit(DIFFERS)


def _json(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document))


def _text(checks: Sequence["Check"]) -> str:
    """Each that differs, and the unverifiable ones by their reason."""
    from hunchwork_shared.text import tidy

    found = Counter(each.finding for each in checks)
    lines = [
        f"Published results: {found['matching']:,} matching, {found['differing']:,} differing, "
        f"{found['unverifiable']:,} unverifiable."
    ]
    lines += [
        f"  Differing at position {each.position:,}: {tidy(each.reason)}"
        for each in checks
        if each.finding == "differing"
    ]
    excuses = Counter(each.reason for each in checks if each.finding == "unverifiable")
    return "\n".join(lines + [f"  Unverifiable ({count:,}): {tidy(why)}" for why, count in excuses.items()])
