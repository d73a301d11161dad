"""Screening of proposals by the three rules of Bongard et al.

A flag only holds a proposal for a person to judge. The rules read English and take linear time.
"""

from collections.abc import Callable
from dataclasses import dataclass

from hunchwork_moderation.screening.author import reveals_author
from hunchwork_moderation.screening.context import Context, context_of
from hunchwork_moderation.screening.outcome import restates_outcome
from hunchwork_moderation.screening.profanity import is_profane_or_hateful
from hunchwork_moderation.screening.proposal import Example, Proposal
from hunchwork_shared.questions import Question

__all__ = ["Context", "Flag", "context_of", "screen", "screen_example"]


@dataclass(frozen=True)
class Flag:
    """A rule that a proposal seems to break. The reason never quotes it, so it is safe to store and show."""

    rule: str
    reason: str


RULES: dict[Flag, Callable[[Proposal], bool]] = {
    Flag("reveals_author", "It may reveal who wrote it."): reveals_author,
    Flag("profane_or_hateful", "It may contain profane or hateful language."): is_profane_or_hateful,
    Flag("restates_outcome", "It may ask for the outcome itself, or for a part of it."): restates_outcome,
}
EXAMPLE_RULES: dict[Flag, Callable[[Example], bool]] = {
    Flag("profane_or_hateful", "It may contain profane or hateful language."): is_profane_or_hateful,
}


def screen(question: Question, context: Context) -> list[Flag]:
    """The flags that a proposed question raises, in the order of the rules."""
    proposal = Proposal(question, context)
    return [flag for flag, is_broken in RULES.items() if is_broken(proposal)]


def screen_example(description: str, evidence: str, source: str, context: Context) -> list[Flag]:
    """The flags that an example proposed to a panel raises, in the order of the rules."""
    example = Example(description, evidence, source, context)
    return [flag for flag, is_broken in EXAMPLE_RULES.items() if is_broken(example)]
