"""The proposal asks what the study already asks, or the example is one that it already has."""

from functools import lru_cache

from rapidfuzz.distance import OSA

from hunchwork_moderation.screening.disguises import folded
from hunchwork_moderation.screening.embeddings import close_in_meaning
from hunchwork_moderation.screening.grammar import first_question
from hunchwork_moderation.screening.proposal import Example, Proposal
from hunchwork_shared.similarity import REMEMBERED_TEXTS, key_words, similar, words

SHORTLIST = 10
# In a shorter stem one letter makes another word: "beer" and "beef".
SHORTEST_MISSPELT = 6


def repeats_question(proposal: Proposal) -> bool:
    text, questions = proposal.question.text, proposal.context.questions
    return any(
        _differences(text, questions[i]) == (set(), set()) for i in similar(text, questions, SHORTLIST)
    )


def paraphrases_question(proposal: Proposal) -> bool:
    if not proposal.context.embeddings:
        return False
    text = proposal.question.text
    close = close_in_meaning(text, proposal.context.questions)
    reworded = [_main_clause(other) for other in close if _is_reworded(text, other)]
    return bool(close_in_meaning(_main_clause(text), reworded))


def repeats_example(example: Example) -> bool:
    """Descriptions are alike by nature, so only the same words in the same order make a repeat."""
    return _unpunctuated(example.description) in map(_unpunctuated, example.context.examples)


def _main_clause(text: str) -> str:
    """A shared preamble, such as "When you were a child", makes any two questions look close."""
    asked = first_question(folded(text))
    return asked["question"] + "?" if asked else text


def _is_reworded(text: str, other: str) -> bool:
    """Embeddings barely tell "east" from "west" or 50 from 100, so a series is let through."""
    added, dropped = _differences(text, other)
    return max(len(added), len(dropped)) > 1 and not any(word[0].isdigit() for word in added | dropped)


def _differences(text: str, other: str) -> tuple[set[str], set[str]]:
    """The key words that only the first has, and those that only the second has."""
    ours, theirs = key_words(text), key_words(other)
    return _unmatched(ours, theirs), _unmatched(theirs, ours)


def _unmatched(ours: set[str], theirs: set[str]) -> set[str]:
    return {word for word in ours - theirs if not any(_is_misspelt(word, other) for other in theirs - ours)}


def _is_misspelt(word: str, other: str) -> bool:
    return (
        word.isascii()
        and word.isalpha()
        and min(len(word), len(other)) >= SHORTEST_MISSPELT
        and word[0] == other[0]  # "maternal" and "paternal"
        and OSA.distance(word, other) == 1
    )


@lru_cache(REMEMBERED_TEXTS)
def _unpunctuated(description: str) -> str:
    return " ".join(words(description)) or description
