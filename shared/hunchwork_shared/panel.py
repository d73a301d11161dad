"""The part of a study's state that only a panel has: its examples, and who was asked to do what."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal

from hunchwork_shared.errors import NotFound
from hunchwork_shared.events import Ending, Retirement, TaskKind
from hunchwork_shared.examples import Example
from hunchwork_shared.ledger import NO_ENTRY
from hunchwork_shared.task_table import TaskStatus, TaskTable

MOST_HELD = 2


@dataclass(slots=True)
class Slot:
    """The tasks for one cell, one round of votes, or one kind of request. `statuses` counts them."""

    tasks: list["Assignment"] = field(default_factory=list)
    statuses: Counter[TaskStatus] = field(default_factory=Counter)

    @property
    def taken(self) -> int:
        return self.statuses["held"] + self.statuses["done"]

    def asked(self) -> set[str]:
        return {task.participant for task in self.tasks if task.status != "withdrawn"}


@dataclass(slots=True)
class Assignment:
    id: str
    kind: TaskKind
    participant: str
    example: str | None
    question: str | None
    expires_ms: int
    slot: Slot = field(repr=False, compare=False)
    # In the panel's `task_table`. A request has none.
    line: int | None = field(repr=False, compare=False)
    status: TaskStatus = "held"
    # Its latest reply in the ledger, and the source that the reply cites.
    entry: int = NO_ENTRY
    source: str | None = None


@dataclass(slots=True)
class Row:
    index: int
    example: Example
    origin: Literal["target", "import", "crowd"]
    revision: int = 0
    retired: Retirement | None = None
    rounds: list[Slot] = field(default_factory=lambda: [Slot()])
    cells: dict[str, Slot] = field(default_factory=dict)
    # Ledger entries of the answers that the owner imported, by question.
    given: dict[str, int] = field(default_factory=dict)

    def slot(self, question: str | None) -> Slot:
        """A cell's, or without a question the current round of votes."""
        return self.rounds[-1] if question is None else self.cells.get(question) or Slot()

    def voters(self) -> set[str]:
        """Everyone who has been shown the evidence."""
        return {task.participant for votes in self.rounds for task in votes.tasks}


@dataclass(slots=True)
class Member:
    id: str
    tasks: dict[str, Assignment] = field(default_factory=dict)
    held: dict[str, Assignment] = field(default_factory=dict)
    statuses: Counter[tuple[TaskKind, TaskStatus]] = field(default_factory=Counter)
    # From when a task of theirs expires until they come back, they are given no more.
    away: bool = False
    returns: int = 0

    def taken(self, kind: TaskKind) -> int:
        return self.statuses[kind, "held"] + self.statuses[kind, "done"]


@dataclass(slots=True)
class Panel:
    rows: dict[str, Row] = field(default_factory=dict)
    members: dict[str, Member] = field(default_factory=dict)
    tasks: dict[str, Assignment] = field(default_factory=dict)
    task_table: TaskTable = field(default_factory=TaskTable, compare=False)
    requests: defaultdict[TaskKind, Slot] = field(default_factory=lambda: defaultdict(Slot))
    unanswerable: set[str] = field(default_factory=set)
    # From the latest fit: the kind and id of what it pruned, and the widest half-interval of a target.
    pruned: frozenset[tuple[str, str]] = frozenset()
    margin: float | None = None
    ending: Ending | None = None

    def row(self, example_id: str) -> Row:
        try:
            return self.rows[example_id]
        except KeyError:
            raise NotFound("This study has no such example.") from None

    def member(self, participant_id: str) -> Member:
        try:
            return self.members[participant_id]
        except KeyError:
            raise NotFound("This study has no such panel member.") from None

    def task_of(self, participant_id: str, task_id: str) -> Assignment:
        task = self.tasks.get(task_id)
        if task is None or task.participant != participant_id:
            raise NotFound("You have not been given this task.")
        return task

    def author_of(self, item_id: str | None) -> str | None:
        """A proposed example or question has the id of the task that asked for it."""
        task = self.tasks.get(item_id or "")
        return task.participant if task else None

    def held(self) -> list[Assignment]:
        return [task for member in self.members.values() for task in member.held.values()]

    def targets(self) -> list[Example]:
        return [row.example for row in self.rows.values() if row.origin == "target" and not row.retired]

    def is_live(self, row: Row) -> bool:
        return not row.retired and ("example", row.example.id) not in self.pruned

    def add(self, task: Assignment) -> None:
        self.tasks[task.id] = self.members[task.participant].tasks[task.id] = task
        task.slot.tasks.append(task)
        self._count(task, +1)

    def remove(self, task: Assignment) -> None:
        self._count(task, -1)
        task.slot.tasks.remove(task)
        del self.tasks[task.id], self.members[task.participant].tasks[task.id]
        if task.line is not None:
            self.task_table.erase(task.line)

    def move(self, task: Assignment, status: TaskStatus) -> None:
        self._count(task, -1)
        task.status = status
        self._count(task, +1)
        if task.line is not None:
            self.task_table.update(task.line, status, task.entry, task.source)

    def _count(self, task: Assignment, step: int) -> None:
        member = self.members[task.participant]
        task.slot.statuses[task.status] += step
        member.statuses[task.kind, task.status] += step
        if task.status == "held" and step > 0:
            member.held[task.id] = task
        else:
            member.held.pop(task.id, None)
