"""What a panel's table still lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from hunchwork_scheduler.panel.crew import Crew
from hunchwork_scheduler.panel.upkeep import VOTERS, votes_wanted
from hunchwork_shared.events import QuestionProposed, TaskKind
from hunchwork_shared.panel import Row, Slot
from hunchwork_shared.study import Study

# An ordinary cell is left blank after this many people did not know.
MOST_DONT_KNOWS = 3
# Pruned and retired items are replaced, up to this many times the planned number in all.
MOST_ITEMS = 2
_UNTOUCHED = Slot()


class Gap(NamedTuple):
    """A cell, or without a question a label, that wants `more` people."""

    row: Row
    question: str | None
    slot: Slot
    more: int
    is_empty: bool


@dataclass(frozen=True)
class Needs:
    KINDS: ClassVar[tuple[TaskKind, ...]] = ("vote", "propose_question", "propose_example", "answer")

    labels: list[Gap]
    cells: list[Gap]
    requests: dict[TaskKind, int]
    # The live ones: neither pruned nor retired. Targets are not among the examples.
    questions: int
    examples: int
    unlabelled: int

    @classmethod
    def of(cls, study: Study, crew: Crew) -> "Needs":
        panel, settings = study.panel, study.rules.panel
        questions = [question_id for question_id, column in study.columns.items() if study.is_asked(column)]
        rows = sorted(filter(panel.is_live, panel.rows.values()), key=lambda row: row.origin != "target")
        examples = [row for row in rows if row.origin != "target"]
        unlabelled = [row for row in examples if row.example.id not in study.labels]
        settled = [row for row in rows if row.origin == "target" or row.example.id in study.labels]
        proposed = [isinstance(proposal, QuestionProposed) for proposal in study.undecided()]

        def shortfall(kind: TaskKind, planned: int, live: int, ever: int, undecided: int) -> int:
            coming = undecided + panel.requests.get(kind, _UNTOUCHED).statuses["held"]
            return max(0, min(planned - live, MOST_ITEMS * planned - ever) - coming)

        labels = [
            Gap(row, None, row.rounds[-1], more, True)
            for row in unlabelled
            if (more := votes_wanted(row) - row.rounds[-1].taken) > 0
        ]
        ever = sum(row.origin != "target" for row in panel.rows.values())
        return cls(
            labels=labels,
            cells=[gap for row in settled for gap in _gaps(study, crew, row, questions)],
            requests={
                "propose_question": shortfall(
                    "propose_question", settings.questions, len(questions), len(study.columns), sum(proposed)
                ),
                "propose_example": shortfall(
                    "propose_example", settings.examples, len(examples), ever, proposed.count(False)
                ),
            },
            questions=len(questions),
            examples=len(examples),
            unlabelled=len(unlabelled),
        )

    def count(self, kind: TaskKind) -> int:
        if kind in self.requests:
            return self.requests[kind]
        return sum(gap.more for gap in (self.labels if kind == "vote" else self.cells))

    def is_sparse(self, crew: Crew) -> bool:
        """Over half empty, and by more than the crew can take on at once."""
        empty = sum(gap.is_empty for gap in self.cells) + self.unlabelled * self.questions
        return empty > max(self.examples * self.questions / 2, 2 * len(crew.members))

    def estimate(self, study: Study, crew: Crew) -> int:
        """The tasks left, with those for the questions and examples that are still to come."""
        settings = study.rules.panel
        questions, examples = (
            max(0, settings.questions - self.questions),
            max(0, settings.examples - self.examples),
        )
        labelled = self.examples - self.unlabelled
        cells = (self.examples + examples) * (self.questions + questions) - labelled * self.questions
        for_targets = len(study.panel.targets()) * min(settings.answers_per_target_cell, len(crew.members))
        to_come = examples * VOTERS + cells * crew.answers_per_cell + questions * for_targets
        return sum(map(self.count, self.KINDS)) + to_come


def _gaps(study: Study, crew: Crew, row: Row, questions: list[str]) -> Iterator[Gap]:
    is_target = row.origin == "target"
    # No label can expose a lie about a target, so its cells get more answers.
    wanted = study.rules.panel.answers_per_target_cell if is_target else crew.answers_per_cell
    patience = max(wanted, MOST_DONT_KNOWS)
    strangers: set[str] | None = None
    for question in questions:
        slot = row.cells.get(question, _UNTOUCHED)
        taken = slot.taken
        if question in row.given or taken >= wanted or slot.statuses["passed"] >= patience:
            continue
        if strangers is None:
            strangers = {member.id for member in crew.strangers_to(row)}
        available = len(strangers - slot.asked() - {study.panel.author_of(question)})
        if more := min(wanted - taken, available) or int(not taken):
            yield Gap(row, question, slot, more, not taken)
