"""What the engine is given: examples, questions, labels and every answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_shared.questions import Question


@dataclass(frozen=True)
class Answers:
    """Parallel arrays with one entry for each answer, so that a cell can hold many."""

    example: Indices
    question: Indices
    value: Floats
    participant: Indices
    source: Indices  # -1 where none was given
    participants: Sequence[str]
    sources: Sequence[str]


@dataclass(frozen=True)
class Table:
    examples: Sequence[str]
    # In a live study, in the order they were accepted: a question's place sets its share of false alarms.
    questions: Sequence[Question]
    # NaN marks a target. In a live study the examples stand in the order their labels arrived.
    labels: Floats
    # Examples by questions with NaN for a blank, or, where a cell can hold several, the answers.
    cells: Floats | Answers
    # Ids of the questions that the crowd proposed, then of those among them that a moderator has
    # approved despite their dominance, or has yet to decide on.
    proposed: frozenset[str] = frozenset()
    approved: frozenset[str] = frozenset()
    awaiting: frozenset[str] = frozenset()
    # Stand-ins for the questions' ids, for a file whose column names are free text.
    names: Sequence[str] | None = None

    @property
    def ids(self) -> Sequence[str]:
        return [question.id for question in self.questions] if self.names is None else self.names
