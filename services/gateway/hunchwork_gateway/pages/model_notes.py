"""The model's notes and reasons for pruning, in the reader's language.

A result holds them as finished English sentences, so each is matched back to the template that it came from.
"""

import re
from functools import cache

from markupsafe import Markup

from hunchwork_gateway.language import SOURCE, _, current, typed, whole
from hunchwork_shared.errors import Phrase

TEMPLATES = (
    Phrase("Treated as blank: {count} answers outside the question's range."),
    Phrase(
        "Found {count} rows repeating an earlier example. "
        "Copies stay together in validation and count once as evidence."
    ),
    Phrase(
        "Found {count} outcomes far beyond all the others. In the skill and the questions' figures, "
        "such an outcome counts as the nearest ordinary one."
    ),
    Phrase(
        "Found {count} outcomes far beyond all the others. In the skill and the questions' figures, "
        "such an outcome counts as the nearest ordinary one. Taken at face value, R² is {r2}."
    ),
    Phrase(
        "For {count} targets, none of the model's questions has an answer. "
        "Such a prediction rests on the known outcomes alone."
    ),
    Phrase(
        "For {count} targets, an answer is unlike any known example's, as for “{text}”. "
        "Such a prediction can be far off, and its interval too narrow."
    ),
    Phrase("`model.questions` lists ids that no open question has: {text}."),
    Phrase("“{text}” predicts most of the outcome alone, so it waits for a moderator."),
    Phrase(
        "The model depends heavily on “{text}”, which a moderator approved although it was dominant. "
        "Its own r² is {r2}."
    ),
    Phrase(
        "The model may depend on “{text}”, which a moderator approved although it was dominant. "
        "Its own r² is {r2}."
    ),
    Phrase("A question is related to the outcome, but the model does not yet beat the average."),
    Phrase("The fit does better without {count} of the people, who still count in its score."),
    Phrase("Its outcome lies far beyond those of all the other examples."),
    Phrase("Its outcome contradicts its answers, and the other examples are predicted better without it."),
    Phrase("The answers disagree with the others in the same cells, too often and too far to be chance."),
    Phrase("The answers about the targets disagree with the others, too often and too far to be chance."),
    Phrase("The known outcomes are predicted significantly better without these answers."),
    Phrase(
        "It shows no link to the outcome, alone or with another question, "
        "and predictions are better without it."
    ),
)
_SLOTS = {"count": r"(?P<count>[\d,]+)", "r2": r"(?P<r2>-?\d+\.\d+)", "text": "(?P<text>.+)"}


def model_note(sentence: str) -> str:
    """A sentence that fits no template stays in English, and is marked as such."""
    if current() == SOURCE:
        return sentence
    for template in TEMPLATES:
        if found := _pattern(template).fullmatch(sentence):
            return _(template, **{slot: _local(slot, text) for slot, text in found.groupdict().items()})
    return Markup('<span lang="en">{}</span>').format(sentence)


@cache
def _pattern(template: str) -> re.Pattern[str]:
    # What is counted may be in the singular.
    pattern = re.sub(r"(\\\{count\\\}\\ \w+s)\b", r"\1?", re.escape(template))
    return re.compile(re.sub(r"\\\{(\w+)\\\}", lambda slot: _SLOTS[slot[1]], pattern), re.DOTALL)


def _local(slot: str, text: str) -> str:
    if slot == "count":
        return whole(int(text.replace(",", "")))
    return typed(float(text)) if slot == "r2" else text
