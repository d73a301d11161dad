"""What a rule gets to look at: a proposed question, or an example proposed to a panel."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from hunchwork_moderation.screening.context import Context
from hunchwork_moderation.screening.disguises import folded, readings
from hunchwork_moderation.screening.links import with_links_as_words
from hunchwork_shared.questions import Question


class Submission(ABC):
    context: Context

    @property
    @abstractmethod
    def texts(self) -> list[str]:
        """Everything that its author wrote."""

    @cached_property
    def readings(self) -> set[str]:
        """Those texts in lower case, with and without their disguises."""
        return {reading for text in self.texts for reading in readings(text)}


@dataclass(frozen=True)
class Proposal(Submission):
    question: Question
    context: Context

    @property
    def texts(self) -> list[str]:
        return [text for text in (self.question.text, self.question.unit, *self.question.options) if text]

    @cached_property
    def wording(self) -> str:
        """The question's text in plain lower case."""
        return folded(self.question.text)

    @cached_property
    def wordings(self) -> set[str]:
        """The readings of the question's text alone, without its unit and options."""
        return readings(self.question.text)


@dataclass(frozen=True)
class Example(Submission):
    description: str
    evidence: str
    source: str
    context: Context

    @property
    def texts(self) -> list[str]:
        return [with_links_as_words(text) for text in (self.description, self.evidence, self.source)]
