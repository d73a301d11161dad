"""Rule 3: the proposal asks for the outcome, or for a field that the outcome is computed from."""

import re

from hunchwork_moderation.screening.disguises import folded, readings
from hunchwork_moderation.screening.proposal import Proposal

# Ways to ask for an ingredient without naming it.
IDIOMS = {
    "height": r"""
          \bhow\ (?:tall|short)\ (?:are\ you|r\ u|you\ are|do\ you\ stand)\b
        | \b(?:are\ you|i\ am|i'm)\ (?:(?:taller|shorter)\ than\ \d|(?:[\w'".]+\ ){1,5}tall\b)
    """,
    "weight": r"""
          \b(?:you|u|i)\ (?:(?:currently|now)\ )?weigh\b
          (?!\ (?:yourself|myself|your|my|the|out|up|food|in\b(?!\ (?:kg|kilo|lb|pound|stone))))
        | \bhow\ heavy\ (?:are\ you|r\ u|you\ are)\b
        | \b(?:are\ you|i\ am|i'm)\ (?:(?:currently|very)\ )?
          (?:obese|(?:over|under)weight|(?:heavier|lighter)\ than\ \d)
    """,
    "age": r"\bhow\ old\ (?:are\ you|r\ u|you\ are)\b",
}
# Birth weight is a hunch like any other.
NOT_THE_PRESENT = re.compile(
    r"""\b(?:
        at\ (?:birth|(?:the\ )?age|\d\d\b|your\ (?:heaviest|lightest))|when\ (?:you\ were|i\ was)
        |years?\ ago|as\ an?\ (?:baby|child|kid|teen)
        |in\ (?:childhood|college|(?:high\ )?school)|before\ (?:you|your|preg)
    )""",
    re.VERBOSE,
)

PRESENT = r"(?:(?:actual|approximate|average|body|current|exact|own|present|total|usual)\ ?){0,3}"
ASKING = r"(?:what(?:\ is|'?s|\ are|\ was)|choose|enter|estimate|give|provide|report|select|state|tell\ \w+)"
COMPARED = r"(?:above|below|between|greater|higher|less|lower|more|over|under|at\ least|at\ most|\d)"
# What may follow the ingredient while it is still the thing asked for: not "loss", "goal" or "training".
ENDING = r"(?:$|\ ?[^\w\s-]|\ (?:and|at|in|now|or|range|right|this|to|today|with|without|cm|kgs?|lbs?)\b)"


def restates_outcome(proposal: Proposal) -> bool:
    return any(_names(proposal, name) for name in proposal.context.outcome_names) or any(
        _asks_for(proposal, ingredient) for ingredient in proposal.context.ingredients
    )


def _names(proposal: Proposal, name: str) -> bool:
    words = _words(name)
    if not words:
        return False
    phrase = re.compile(rf"(?<![^\W\d]){_phrase(words)}s?(?![^\W\d])")
    # "How much electricity do you use?" asks for "electricity use".
    return any(
        phrase.search(reading) or ("how much" in reading and set(words) <= set(re.findall(r"\w+", reading)))
        for reading in proposal.readings
    )


def _asks_for(proposal: Proposal, ingredient: str) -> bool:
    words = _words(ingredient)
    if not words or NOT_THE_PRESENT.search(proposal.wording):
        return False
    label = PRESENT + _phrase(words)
    requests = [
        rf"\b{ASKING}\ (?:your|ur)\ {label}{ENDING}",
        rf"\b(?:is\ your\ {label}|my\ {label}\ is)\ {COMPARED}",
        *(idiom for name, idiom in IDIOMS.items() if name == words[-1]),
    ]
    request = re.compile("|".join(requests), re.VERBOSE)
    # A form's label, "Weight (kg)", asks for it too; the same word as one option among others does not.
    heading = re.compile(rf"(?:your\ )?{label}{ENDING}", re.VERBOSE)
    return any(map(request.search, proposal.readings)) or any(
        map(heading.match, readings(proposal.question.text))
    )


def _words(label: str) -> list[str]:
    """The words that name a thing: "Your weight (kg)" and "Weight in kg" both name weight."""
    return re.findall(r"\w+", re.split(r" \(|, | in ", folded(label).removeprefix("your "))[0])


def _phrase(words: list[str]) -> str:
    return r"\W{0,3}".join(words)
