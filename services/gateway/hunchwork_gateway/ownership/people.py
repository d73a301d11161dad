"""A study's participants, with the signs of a bad actor or a coordinated group, and taking them out."""

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from hunchwork_gateway.ownership.roles import Ownership
from hunchwork_gateway.paging import Page, page_from_end
from hunchwork_shared.errors import Invalid, NotFound
from hunchwork_shared.snapshots import Counts, Model
from hunchwork_shared.study import Participant, Study

TOGETHER_MS = 60_000
# One or two impossible values or rejected proposals are usually slips.
MANY_SLIPS = 3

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


class Listing:
    """It reads the fold's roster and the workers' snapshots, so its cost does not grow with the study."""

    def __init__(self, owner: Ownership) -> None:
        study, published = owner.study, owner.gateway.published
        counts, model = published.get(study.id, Counts), published.get(study.id, Model)
        self._study, self._once, self._snapshots = study, published.once, (counts, model)
        self._groups = self._once(study, "lookalikes", counts, lambda: _lookalikes(study, counts))
        self._pruned = self._once(study, "pruned", model, lambda: _pruned(study, model))

    def page(self, view: View, number: int = 1) -> Page[Person]:
        """The newest first."""
        first, *others = self._selections(view)
        for other in others:
            first = self._by_row({each.id for each in first} & {each.id for each in other})
        return page_from_end(first, number).map(self._described)

    def _selections(self, view: View) -> list[Sequence[Participant]]:
        """Whoever is in all of them is shown."""
        study, roster = self._study, self._study.roster
        selections: list[Sequence[Participant]] = []
        match view.show:
            case "flagged":
                selections.append(
                    self._once(study, "flagged", (self._snapshots, len(study.refused)), self._flagged)
                )
            case "excluded":
                selections.append(self._once(study, "excluded", None, lambda: self._by_row(study.excluded)))
            case "automated":
                selections.append(roster.automated)
        if view.like:
            selections.append(self._by_row(self._groups.get(view.like, [study.participant(view.like).id])))
        if view.near:
            around = roster.arrived_around(study.participant(view.near).joined_ms, TOGETHER_MS)
            selections.append(roster.arrivals[around.start : around.stop])
        return selections or [roster.everyone]

    def _flagged(self) -> list[Participant]:
        slips = chain(self._study.roster.refusals.items(), self._study.roster.rejections.items())
        careless = [each for each, count in slips if count >= MANY_SLIPS]
        return self._by_row({*self._groups, *self._pruned, *careless})

    def _by_row(self, ids: Iterable[str]) -> list[Participant]:
        return sorted(filter(None, map(self._study.participants.get, ids)), key=attrgetter("row"))

    def _described(self, person: Participant) -> Person:
        roster = self._study.roster
        together = roster.arrived_around(person.joined_ms, TOGETHER_MS)
        return Person(
            id=person.id,
            joined_ms=person.joined_ms,
            replies=self._replies(person),
            joined_with=0 if person.imported else len(together) - 1,
            identical_to=len(self._groups.get(person.id, [person.id])) - 1,
            refused=roster.refusals[person.id],
            rejected_proposals=roster.rejections[person.id],
            pruned=self._pruned.get(person.id),
            agent=person.agent,
            simulated=person.simulated,
            imported=person.imported,
            excluded=person.id in self._study.excluded,
        )

    def _replies(self, person: Participant) -> int:
        if member := self._study.panel.members.get(person.id):
            statuses = member.statuses.items()
            return sum(count for (_, status), count in statuses if status in ("done", "passed", "excluded"))
        return len(person.entries)


def _lookalikes(study: Study, counts: Counts | None) -> dict[str, list[str]]:
    """Each one's group. The snapshot may still name someone who has just been erased."""
    found = counts.lookalikes if counts else []
    groups = ([each for each in group if each in study.participants] for group in found)
    return {each: group for group in groups if len(group) > 1 for each in group}


def _pruned(study: Study, model: Model | None) -> dict[str, str]:
    """Why the model leaves each one out."""
    kinds = ("participant", "example") if study.rules.kind == "survey" else ("participant",)
    return {each.name: each.reason for each in model.result.pruned if each.kind in kinds} if model else {}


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
