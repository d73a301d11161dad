"""A study's participants, with the signs of a bad actor or a coordinated group, and taking them out."""

import asyncio
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from hunchwork_gateway.ownership.lookalikes import identical_groups
from hunchwork_gateway.ownership.paging import Page, page_of
from hunchwork_gateway.ownership.roles import Ownership
from hunchwork_shared.errors import Invalid, NotFound
from hunchwork_shared.study import Participant

TOGETHER_MS = 60_000
# One or two impossible values are usually slips.
MANY_REFUSALS = 3

Filter = Literal["all", "flagged", "excluded", "automated"]


class View(Struct, frozen=True, omit_defaults=True):
    show: Filter = "all"
    # Only those who answered as this participant did, or who joined within a minute of that one.
    like: str = ""
    near: str = ""


class Person(Struct, kw_only=True):
    id: str
    joined_ms: int
    # Answers and skips; in a panel, tasks done or passed.
    replies: int
    # How many others joined within a minute of them.
    joined_with: int
    # How many others gave the very same answers, where chance does not explain it.
    identical_to: int
    refused: int
    rejected_proposals: int
    # Why the model leaves them out.
    pruned: str | None
    agent: str | None
    simulated: bool
    imported: bool
    excluded: bool


class Roster:
    """Copies what the fold may change, so that the work that grows with the study can run in a thread."""

    def __init__(self, owner: Ownership) -> None:
        study = self._study = owner.study
        self._people, self._members = list(study.participants.values()), study.panel.members.copy()
        self._refusals, self._proposals = list(study.refused.values()), list(study.proposals.values())
        # A panel's members fill different cells. There the model's pruning finds those who disagree.
        self._ledger = study.ledger.copy() if study.rules.kind == "survey" else None
        kinds = ("participant", "example") if study.rules.kind == "survey" else ("participant",)
        pruned = owner.gateway.result(study, for_owner=True).pruned
        self._pruned = {each.name: each.reason for each in pruned if each.kind in kinds}

    async def page(self, view: View, number: int = 1) -> Page[Person]:
        """The newest first."""
        like, near = (self._study.participant(each) if each else None for each in (view.like, view.near))
        return await asyncio.to_thread(self._page, view.show, number, like, near)

    def _page(
        self, show: Filter, number: int, like: Participant | None, near: Participant | None
    ) -> Page[Person]:
        study = self._study
        groups = identical_groups(self._ledger.cells()) if self._ledger else {}
        sizes, refused = Counter(groups.values()), Counter(each.participant for each in self._refusals)
        rejected = Counter(
            each.actor
            for each in self._proposals
            if study.ruling(each.item.id).status == "rejected" and each.item.id not in study.merged
        )
        arrivals = sorted(each.joined_ms for each in self._people if not each.imported)
        filters: dict[Filter, Callable[[Participant], object]] = {
            "all": lambda each: True,
            "flagged": lambda each: (
                each.row in groups
                or each.id in self._pruned
                or max(refused[each.id], rejected[each.id]) >= MANY_REFUSALS
            ),
            "excluded": lambda each: each.id in study.excluded,
            "automated": lambda each: each.agent or each.simulated,
        }
        chosen = list(filter(filters[show], reversed(self._people)))
        if like:
            chosen = [
                each for each in chosen if groups.get(each.row, each.row) == groups.get(like.row, like.row)
            ]
        if near:
            chosen = [each for each in chosen if _joined_together(each, near)]

        def described(person: Participant) -> Person:
            return Person(
                id=person.id,
                joined_ms=person.joined_ms,
                replies=self._replies(person),
                joined_with=0 if person.imported else _arrivals_around(arrivals, person.joined_ms) - 1,
                identical_to=sizes[groups[person.row]] - 1 if person.row in groups else 0,
                refused=refused[person.id],
                rejected_proposals=rejected[person.id],
                pruned=self._pruned.get(person.id),
                agent=person.agent,
                simulated=person.simulated,
                imported=person.imported,
                excluded=person.id in study.excluded,
            )

        return page_of(chosen, number, described)

    def _replies(self, person: Participant) -> int:
        if member := self._members.get(person.id):
            statuses = list(member.statuses.items())
            return sum(count for (_, status), count in statuses if status in ("done", "passed", "excluded"))
        return len(person.entries)


def _joined_together(one: Participant, other: Participant) -> bool:
    return not one.imported and abs(one.joined_ms - other.joined_ms) <= TOGETHER_MS


def _arrivals_around(arrivals: list[int], time_ms: int) -> int:
    return bisect_right(arrivals, time_ms + TOGETHER_MS) - bisect_left(arrivals, time_ms - TOGETHER_MS)


def find(owner: Ownership, who: str) -> str:
    """The participant with this id, recruitment id or email address."""
    study, gateway = owner.study, owner.gateway
    if who in study.participants:
        return who
    for channel in ("recruitment", "email") if gateway.sealer.has_secret else ():
        if found := gateway.find_by_contact(study, channel, who):
            return found
    raise NotFound("No participant has this id or address.")


async def exclude(owner: Ownership, participants: Sequence[str], excluded: bool = True) -> int:
    """Returns for how many this was a change. Only those are recorded, so it can be undone exactly."""
    study = owner.study
    if not participants:
        raise Invalid("Choose at least one participant.")
    people = dict.fromkeys(study.participant(each).id for each in participants)
    changed = tuple(each for each in people if (each in study.excluded) != excluded)
    if changed:
        await owner.record(owner.author.excludes(len(study.exclusions), changed, excluded))
    return len(changed)


async def undo_exclusion(owner: Ownership, number: int) -> int:
    study = owner.study
    if not 0 <= number < len(study.exclusions):
        raise NotFound("There is no such exclusion.")
    done = study.exclusions[number]
    remaining = [each for each in done.participants if each in study.participants]
    return await exclude(owner, remaining, not done.excluded) if remaining else 0


async def erase(owner: Ownership, participant_id: str) -> None:
    if participant_id not in owner.study.erased:
        await owner.record(owner.author.erases(owner.study.participant(participant_id).id))
