"""Hands out tasks in the order of System II: labels, questions, examples, empty cells, second opinions."""

from collections import Counter
from functools import partial
from itertools import count

from hunchwork_scheduler.panel.crew import Crew, ticket
from hunchwork_scheduler.panel.needs import Gap, Needs
from hunchwork_shared.authors import Author, digest
from hunchwork_shared.events import Event, TaskAssigned, TaskKind
from hunchwork_shared.panel import MOST_HELD, Member, Row, Slot
from hunchwork_shared.study import Study

# How often a request is made while the table has more pressing needs.
RARELY = 0.1


def hand_out(study: Study, crew: Crew, needs: Needs, author: Author) -> list[Event]:
    handout = _Handout(study, crew, needs, author)
    handout.fill("vote", needs.labels)
    is_sparse = needs.is_sparse(crew)
    outnumbered = needs.questions > needs.examples
    handout.request("propose_question", RARELY if is_sparse or outnumbered else 1)
    handout.request("propose_example", RARELY if is_sparse else 1)
    handout.fill("answer", [gap for gap in needs.cells if gap.is_empty], most=1)
    handout.fill("answer", needs.cells)
    if not (handout.tasks or study.panel.held()):
        handout.request("propose_question", 1)
        handout.request("propose_example", 1)
    return list(handout.tasks.values())


class _Handout:
    def __init__(self, study: Study, crew: Crew, needs: Needs, author: Author) -> None:
        self._study, self._crew, self._needs, self._author = study, crew, needs, author
        self.tasks: dict[str, TaskAssigned] = {}
        self._room = Counter({member.id: MOST_HELD - len(member.held) for member in crew.members})
        self._given: Counter[tuple[str, TaskKind]] = Counter()
        self._given_slots: set[tuple[str, str]] = set()
        # A study may end early, so the cap on proposals grows with them rather than being granted at once.
        ahead = 2 * len(crew.members)
        self._caps = {
            kind: crew.cap(
                kind, min(needs.count(kind), ahead) if kind in needs.requests else needs.count(kind)
            )
            for kind in needs.KINDS
        }

    def fill(self, kind: TaskKind, gaps: list[Gap], most: int | None = None) -> None:
        for gap in gaps:
            if not self._room.total():
                return
            name = f"{kind}/{gap.row.example.id}/{gap.question}"
            for member in self._due(kind, gap, name)[:most]:
                if self._room[member.id] and (name, member.id) not in self._given_slots:
                    self._assign(kind, member, name, gap)

    def request(self, kind: TaskKind, chance: float) -> None:
        wanted = self._needs.count(kind)
        for member in sorted(
            self._crew.willing(kind), key=lambda each: (each.taken(kind), ticket(kind, each))
        ):
            luck = ticket(f"{kind}/{member.statuses.total()}", member)
            is_asked_already = any(task.kind == kind for task in member.held.values())
            has_room = self._room[member.id] and self._is_under_cap(member, kind)
            if wanted and luck < chance and has_room and not is_asked_already:
                self._assign(kind, member, kind, None)
                wanted -= 1

    def _due(self, kind: TaskKind, gap: Gap, name: str) -> list[Member]:
        """The winners of the slot's lottery, whether or not they have room for it yet."""
        panel, voters = self._study.panel, gap.row.voters()
        barred = {panel.author_of(gap.row.example.id), panel.author_of(gap.question), *gap.slot.asked()}
        eligible = [
            member
            for member in self._crew.members
            if member.id not in barred
            and ((name, member.id) in self._given_slots or self._is_under_cap(member, kind))
        ]
        eligible.sort(key=partial(ticket, name))
        fresh = [member for member in eligible if member.id not in voters]
        if kind == "vote":
            # A discarded round is put to new people first.
            return (fresh + [member for member in eligible if member.id in voters])[: gap.more]
        if not fresh and gap.is_empty and self._is_small_group(gap.row):
            return eligible[:1]
        return fresh[: gap.more]

    def _is_small_group(self, row: Row) -> bool:
        """Without the voters and the two authors, at most one person would be left."""
        return len(self._crew.members) <= len(row.voters()) + 3

    def _is_under_cap(self, member: Member, kind: TaskKind) -> bool:
        return member.taken(kind) + self._given[member.id, kind] < self._caps[kind]

    def _assign(self, kind: TaskKind, member: Member, name: str, gap: Gap | None) -> None:
        study = self._study
        # The id names the slot and the turn, never the person: two schedulers cannot both fill it.
        first_turn = len((gap.slot if gap else study.panel.requests.get(kind, Slot())).tasks)
        for turn in count(first_turn):
            task_id = "t" + digest(f"{name}/{turn}")[:15]
            if not (task_id in self.tasks or task_id in study.panel.tasks or task_id in study.rulings):
                break
        self.tasks[task_id] = TaskAssigned(
            **self._author.envelope(f"assignment:{task_id}"),
            task=task_id,
            kind=kind,
            participant=member.id,
            example=gap.row.example.id if gap else None,
            question=gap.question if gap else None,
            expires_ms=self._author.time_ms + round(study.rules.panel.task_minutes * 60_000),
            cap=self._caps[kind],
            small_group=kind == "answer" and gap is not None and self._is_small_group(gap.row),
        )
        self._room[member.id] -= 1
        self._given[member.id, kind] += 1
        self._given_slots.add((name, member.id))
