"""Recomputes published results from the events before them, with the code that published them."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from hunchwork_modeler.engine import ENGINE_VERSION
from hunchwork_modeler.inputs import Views
from hunchwork_modeler.publication import fit, publish
from hunchwork_shared.errors import Invalid
from hunchwork_shared.events import Event, ModelFitted
from hunchwork_shared.history import THE_END, History, Stop
from hunchwork_shared.study import Study

# Processors differ in the last digits of a sum.
TOLERANCE = 1e-6
_OWNERS = ("settings", "verdict", "examples", "r2", "median_abs_error", "pruned", "margin")
_PUBLIC = ("public_examples", "public_r2")

Finding = Literal["matching", "differing", "unverifiable"]


class Check(Struct, frozen=True):
    """`position` is that of the published result."""

    position: int
    published: ModelFitted
    finding: Finding
    reason: str = ""


def verify(
    history: History,
    stop: Stop = THE_END,
    latest: int | None = None,
    progress: Callable[[int, int], None] = lambda done, planned: None,
) -> list[Check]:
    if latest is not None and latest < 1:
        raise Invalid("Verify at least the latest one.")
    fits = [(at, each) for at, each in history.fits.values() if not stop.is_before(at, each)]
    fits = fits[-latest:] if latest else fits
    waiting = defaultdict(list)
    for _, published in fits:
        if published.engine == str(ENGINE_VERSION):
            waiting[published.last_input].append(published)
    recomputed: dict[str, tuple[int, ModelFitted]] = {}
    planned = sum(map(len, waiting.values()))

    def recompute(study: Study, event: Event) -> None:
        # A refused event may have the id of a later one that counts. Only the second gets here.
        if event.id == study.last_input and event.id in waiting:
            progress(len(recomputed), planned)
            again = study.position, _published_now(study)
            recomputed.update({each.id: again for each in waiting.pop(event.id)})

    history.fold(stop, recompute)
    last_erasure = max(history.erased.values(), default=0)
    return [Check(at, each, *_judge(each, recomputed.get(each.id), last_erasure)) for at, each in fits]


def _published_now(study: Study) -> ModelFitted:
    views = Views.of(study)
    owed = publish(Views(views.current, views.released, without_agents=None), fit(views.current).result, 0)
    return next(each for each in owed.decisions if isinstance(each, ModelFitted))


def _judge(
    published: ModelFitted, recomputed: tuple[int, ModelFitted] | None, last_erasure: int
) -> tuple[Finding, str]:
    """An erasure excuses a difference, but a result that matches despite one is still a match."""
    if published.engine != str(ENGINE_VERSION):
        return "unverifiable", f"It came from engine {published.engine}, and this is engine {ENGINE_VERSION}."
    if recomputed is None:
        if last_erasure:
            return "unverifiable", "Its last input is gone, and someone has been erased."
        return "differing", f"Its last input, {published.last_input!r}, is not in the log."
    input_position, again = recomputed
    owners = _differences(_OWNERS, published, again)
    public = _differences(_PUBLIC, published, again) if published.public_examples is not None else []
    if (owners or public) and last_erasure > input_position:
        return "unverifiable", "Someone was erased after it."
    if public and not owners and last_erasure:
        # Answers are released once enough people have given some, and the erased were among those people.
        return "unverifiable", "The owner's scores match, but an erasure changed what the public had seen."
    return ("differing", "; ".join(owners + public) + ".") if owners or public else ("matching", "")


def _differences(names: tuple[str, ...], published: ModelFitted, again: ModelFitted) -> list[str]:
    pairs = ((name, getattr(published, name), getattr(again, name)) for name in names)
    return [f"{name} was {was!r} and is {now!r}" for name, was, now in pairs if not _agree(was, now)]


def _agree(was: object, now: object) -> bool:
    if isinstance(was, float) and isinstance(now, float):
        return math.isclose(was, now, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return was == now
