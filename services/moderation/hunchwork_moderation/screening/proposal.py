"""What a rule gets to look at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hunchwork_moderation.screening.disguises import readings
from hunchwork_shared.questions import Question


@dataclass(frozen=True)
class Proposal:
    question: Question
    outcome_names: Sequence[str]
    ingredients: Sequence[str]

    @property
    def texts(self) -> list[str]:
        """Everything that its author wrote."""
        return [text for text in (self.question.text, self.question.unit, *self.question.options) if text]

    @cached_property
    def readings(self) -> set[str]:
        """Those texts in lower case, with and without their disguises."""
        return {reading for text in self.texts for reading in readings(text)}
