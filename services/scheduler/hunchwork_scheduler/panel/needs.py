"""What a panel's table still lacks."""

from dataclasses import dataclass
from typing import ClassVar

from hunchwork_scheduler.panel.crew import Crew
from hunchwork_scheduler.panel.gaps import Gaps, cell_gaps, label_gaps
from hunchwork_scheduler.panel.upkeep import VOTERS
from hunchwork_shared.events import QuestionProposed, TaskKind
from hunchwork_shared.panel import Slot
from hunchwork_shared.study import Study

# Pruned and retired items are replaced, up to this many times the planned number in all.
MOST_ITEMS = 2


@dataclass(frozen=True)
class Needs:
    KINDS: ClassVar[tuple[TaskKind, ...]] = ("vote", "propose_question", "propose_example", "answer")

    labels: Gaps
    cells: Gaps
    requests: dict[TaskKind, int]
    # The live ones: neither pruned nor retired. Targets are not among the examples.
    questions: int
    examples: int
    unlabelled: int

    @classmethod
    def of(cls, study: Study, crew: Crew) -> "Needs":
        panel, settings = study.panel, study.rules.panel
        questions = [column for column in study.columns.values() if study.is_asked(column)]
        rows = list(filter(panel.is_live, panel.rows.values()))
        targets = [row for row in rows if row.origin == "target"]
        examples = [row for row in rows if row.origin != "target"]
        labelled = [row for row in examples if row.example.id in study.labels]
        unlabelled = [row for row in examples if row.example.id not in study.labels]
        proposed = [isinstance(proposal, QuestionProposed) for proposal in study.undecided()]

        def shortfall(kind: TaskKind, planned: int, live: int, ever: int, undecided: int) -> int:
            coming = undecided + panel.requests.get(kind, Slot()).statuses["held"]
            return max(0, min(planned - live, MOST_ITEMS * planned - ever) - coming)

        ever = sum(row.origin != "target" for row in panel.rows.values())
        return cls(
            labels=label_gaps(unlabelled, crew.standings),
            cells=cell_gaps(study, crew, targets + labelled, questions),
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
        return int((self.labels if kind == "vote" else self.cells).more.sum())

    def is_sparse(self, crew: Crew) -> bool:
        """Over half empty, and by more than the crew can take on at once."""
        empty = int(self.cells.is_empty.sum()) + self.unlabelled * self.questions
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
