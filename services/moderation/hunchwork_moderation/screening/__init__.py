"""Screening of proposals by ordered, named rules. The first three are those of Bongard et al.

A flag only holds a proposal for a person to judge. The rules read English.
"""

from collections.abc import Callable
from dataclasses import dataclass

from hunchwork_moderation.screening.advice import asks_for_advice
from hunchwork_moderation.screening.answer_type import misfits_answer_type
from hunchwork_moderation.screening.author import example_reveals_author, reveals_author
from hunchwork_moderation.screening.context import Context, context_of
from hunchwork_moderation.screening.embeddings import require_embeddings
from hunchwork_moderation.screening.giveaway import gives_away_outcome
from hunchwork_moderation.screening.off_topic import is_off_topic
from hunchwork_moderation.screening.outcome import asks_for_ingredient, restates_outcome
from hunchwork_moderation.screening.profanity import is_profane_or_hateful
from hunchwork_moderation.screening.proposal import Example, Proposal
from hunchwork_moderation.screening.repeats import paraphrases_question, repeats_example, repeats_question
from hunchwork_moderation.screening.topics import touches_held_topic
from hunchwork_shared.questions import Question

__all__ = ["Context", "Flag", "context_of", "require_embeddings", "screen", "screen_example"]


@dataclass(frozen=True)
class Flag:
    """A rule that a proposal seems to break. The reason never quotes it, so it is safe to store and show."""

    rule: str
    reason: str


REVEALS_AUTHOR = Flag("reveals_author", "It may reveal who wrote it.")
PROFANE_OR_HATEFUL = Flag("profane_or_hateful", "It may contain profane or hateful language.")
HELD_TOPIC = Flag("held_topic", "It may touch a topic that the owner wants to see first.")

RULES: dict[Flag, Callable[[Proposal], bool]] = {
    REVEALS_AUTHOR: reveals_author,
    PROFANE_OR_HATEFUL: is_profane_or_hateful,
    Flag("restates_outcome", "It may ask for the outcome itself."): restates_outcome,
    Flag("asks_for_ingredient", "It may ask for something the outcome follows from."): asks_for_ingredient,
    HELD_TOPIC: touches_held_topic,
    Flag("repeats_question", "It may repeat another question."): repeats_question,
    Flag("paraphrases_question", "It may ask another question in other words."): paraphrases_question,
    Flag("asks_for_advice", "It may be a request for advice or information."): asks_for_advice,
    Flag("misfits_answer_type", "Its wording may not fit its type of answer."): misfits_answer_type,
    Flag("off_topic", "It may not be a question for this study."): is_off_topic,
}
EXAMPLE_RULES: dict[Flag, Callable[[Example], bool]] = {
    REVEALS_AUTHOR: example_reveals_author,
    PROFANE_OR_HATEFUL: is_profane_or_hateful,
    Flag("gives_away_outcome", "Its description may give away the outcome."): gives_away_outcome,
    HELD_TOPIC: touches_held_topic,
    Flag("repeats_example", "It may repeat another example."): repeats_example,
}


def screen(question: Question, context: Context) -> list[Flag]:
    """The flags that a proposed question raises, in the order of the rules.

    With `context.embeddings` this loads a model, and must run in a job rather than on the event loop.
    """
    proposal = Proposal(question, context)
    return [flag for flag, is_broken in RULES.items() if is_broken(proposal)]


def screen_example(description: str, evidence: str, source: str, context: Context) -> list[Flag]:
    """The flags that an example proposed to a panel raises, in the order of the rules."""
    example = Example(description, evidence, source, context)
    return [flag for flag, is_broken in EXAMPLE_RULES.items() if is_broken(example)]
