"""Hands out tasks in the order of System II: labels, questions, examples, empty cells, second opinions."""

from collections import defaultdict
from itertools import count

import numpy as np

from hunchwork_scheduler.panel.crew import Crew, Indices, Mask
from hunchwork_scheduler.panel.gaps import Gaps
from hunchwork_scheduler.panel.lottery import Lottery, slot_name, ticket
from hunchwork_scheduler.panel.needs import Needs
from hunchwork_shared.authors import Author, digest
from hunchwork_shared.events import Event, TaskAssigned, TaskKind
from hunchwork_shared.panel import MOST_HELD, Member, Row, Slot
from hunchwork_shared.study import Study

# How often a request is made while the table has more pressing needs.
RARELY = 0.1
# Gaps are drawn in batches of about this many tickets, and most steps need only the first.
TICKETS_AT_ONCE = 50_000


def hand_out(study: Study, crew: Crew, needs: Needs, author: Author) -> list[Event]:
    handout = _Handout(study, crew, needs, author)
    handout.fill("vote", needs.labels, needs.labels.more)
    is_sparse = needs.is_sparse(crew)
    outnumbered = needs.questions > needs.examples
    handout.request("propose_question", RARELY if is_sparse or outnumbered else 1)
    handout.request("propose_example", RARELY if is_sparse else 1)
    handout.fill("answer", needs.cells, needs.cells.is_empty.astype(np.intp))
    handout.fill("answer", needs.cells, needs.cells.more)
    if not (handout.tasks or study.panel.held()):
        handout.request("propose_question", 1)
        handout.request("propose_example", 1)
    return list(handout.tasks.values())


class _Handout:
    def __init__(self, study: Study, crew: Crew, needs: Needs, author: Author) -> None:
        self._study, self._crew, self._needs, self._author = study, crew, needs, author
        self._lottery = Lottery(study, crew)
        self._rows = list(study.panel.rows.values())
        # The last is for NO_COLUMN.
        self._questions = [*study.columns, None]
        self.tasks: dict[str, TaskAssigned] = {}
        self._room = {member.id: MOST_HELD - len(member.held) for member in crew.members}
        # The gaps that this step has given to each member, and -1 for a request.
        self._given: defaultdict[tuple[str, TaskKind], list[int]] = defaultdict(list)
        # A study may end early, so the cap on proposals grows with them rather than being granted at once.
        ahead = 2 * len(crew.members)
        self._caps = {
            kind: crew.cap(
                kind, min(needs.count(kind), ahead) if kind in needs.requests else needs.count(kind)
            )
            for kind in needs.KINDS
        }

    def fill(self, kind: TaskKind, gaps: Gaps, places: Indices) -> None:
        """Gives each member who has room the first gaps that they have won. The other gaps wait."""
        members, undrawn = self._crew.members, np.flatnonzero(places)
        while undrawn.size and any(self._can_take(member, kind) for member in members):
            batch = undrawn[: TICKETS_AT_ONCE // len(members) + 1]
            has_won = self._lottery.draw(gaps, batch, places[batch], self._is_capped(kind, batch))
            undrawn = undrawn[self._give_winnings(kind, gaps, batch, has_won) :]

    def request(self, kind: TaskKind, chance: float) -> None:
        asked = [
            member
            for member in self._crew.willing(kind)
            if self._can_take(member, kind)
            and not any(task.kind == kind for task in member.held.values())
            and ticket(f"{kind}/{len(member.tasks)}", member.id) < chance
        ]
        asked.sort(key=lambda member: (member.taken(kind), ticket(kind, member.id)))
        for member in asked[: self._needs.count(kind)]:
            self._assign(kind, member, None, None)
            self._given[member.id, kind].append(-1)

    def _give_winnings(self, kind: TaskKind, gaps: Gaps, batch: Indices, has_won: Mask) -> int:
        """How many gaps it got through. It stops when someone reaches the cap, which alters the draw."""
        members = self._crew.members
        waiting = [seat for seat, member in enumerate(members) if self._can_take(member, kind)]
        for place in np.flatnonzero(has_won[:, waiting].any(axis=1)).tolist():
            gap, winners = int(batch[place]), [members[seat] for seat in waiting if has_won[place, seat]]
            if not winners:  # they have since filled their hands
                continue
            for member in winners:
                if gap not in (given := self._given[member.id, kind]):
                    self._assign(kind, member, self._rows[gaps.rows[gap]], self._questions[gaps.columns[gap]])
                    given.append(gap)
            if not all(self._is_under_cap(member, kind) for member in winners):
                return int(place) + 1
            if not (waiting := [seat for seat in waiting if self._room[members[seat].id]]):
                break
        return len(batch)

    def _is_capped(self, kind: TaskKind, batch: Indices) -> Mask:
        """By gap and seat. Whoever has reached the cap in this step keeps the places that it gave them."""
        is_capped = np.zeros((len(batch), len(self._crew.members)), bool)
        for seat, member in enumerate(self._crew.members):
            if not self._is_under_cap(member, kind):
                is_capped[:, seat] = ~np.isin(batch, self._given[member.id, kind])
        return is_capped

    def _can_take(self, member: Member, kind: TaskKind) -> bool:
        return self._room[member.id] > 0 and self._is_under_cap(member, kind)

    def _is_under_cap(self, member: Member, kind: TaskKind) -> bool:
        return member.taken(kind) + len(self._given[member.id, kind]) < self._caps[kind]

    def _assign(self, kind: TaskKind, member: Member, row: Row | None, question: str | None) -> None:
        study = self._study
        name = slot_name(row.example.id, question) if row else kind
        slot = row.slot(question) if row else study.panel.requests.get(kind, Slot())
        # The id names the slot and the turn, never the person: two schedulers cannot both fill it.
        for turn in count(len(slot.tasks)):
            task_id = "t" + digest(f"{name}/{turn}")[:15]
            if not (task_id in self.tasks or task_id in study.panel.tasks or task_id in study.rulings):
                break
        self.tasks[task_id] = TaskAssigned(
            **self._author.envelope(f"assignment:{task_id}"),
            task=task_id,
            kind=kind,
            participant=member.id,
            example=row.example.id if row else None,
            question=question,
            expires_ms=self._author.time_ms + round(study.rules.panel.task_minutes * 60_000),
            cap=self._caps[kind],
            small_group=bool(row and question and self._crew.standings.is_small_group[row.index]),
        )
        self._room[member.id] -= 1
