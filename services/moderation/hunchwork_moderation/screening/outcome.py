"""The proposal asks for the outcome, or for an ingredient: something that the outcome follows from."""

import re

from hunchwork_moderation.screening.disguises import folded
from hunchwork_moderation.screening.proposal import Proposal

# Ways to ask for a thing without naming it.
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
    "price": r"""
          \bhow\ (?:much|expensive)\ (?:is|was)\ (?:it|this(?:\ \w+)?)(?:\ worth)?(?:\?|$)
        | \b(?:how\ much|what)\ (?:does|did|would|is|was)\ (?:it|(?:this|the)(?:\ \w+)?)
          \ (?:cost|worth|(?:sell|sold|go|listed)\ for)\b(?!\ to\b)
    """,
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

PRESENT = r"""(?:(?:
    actual|approximate|average|body|current|exact|own|present|total|usual|daily|weekly|monthly|yearly|annual
)\ ?){0,3}"""
ASKING = r"""(?:
    what(?:\ is|'?s|\ are|\ was)|how\ (?:big|high|large|long|much)\ (?:is|are|was)
    |choose|enter|estimate|give|provide|report|select|state|tell\ \w+
)"""
COMPARED = r"(?:above|below|between|greater|higher|less|lower|more|over|under|at\ least|at\ most|\d)"
# What may follow the ingredient while it is still the thing asked for: not "loss", "goal" or "training".
ENDING = r"(?:$|\ ?[^\w\s-]|\ (?:and|at|in|now|or|range|right|this|to|today|with|without|cm|kgs?|lbs?)\b)"


def restates_outcome(proposal: Proposal) -> bool:
    return any(_names(proposal, name) or _asks_for(proposal, name) for name in proposal.context.outcome_names)


def asks_for_ingredient(proposal: Proposal) -> bool:
    return any(
        _asks_for(proposal, ingredient)
        or (_is_unambiguous(proposal, ingredient) and _names(proposal, ingredient))
        for ingredient in proposal.context.ingredients
    )


def label_pattern(label: str) -> str:
    """A regular expression for the words of a label. It is empty if the label has none."""
    return r"\W{0,3}".join(_words(label))


def _is_unambiguous(proposal: Proposal, ingredient: str) -> bool:
    """In a survey one word, such as "weight", turns up in honest hunches: "Do you lift weights?" """
    return proposal.context.kind == "panel" or len(_words(ingredient)) > 1


def _names(proposal: Proposal, name: str) -> bool:
    words = _words(name)
    if not words:
        return False
    phrase = re.compile(rf"(?<![^\W\d]){label_pattern(name)}s?(?![^\W\d])")
    # "How much electricity do you use?" asks for "electricity use".
    return any(
        phrase.search(reading) or ("how much" in reading and set(words) <= set(re.findall(r"\w+", reading)))
        for reading in proposal.readings
    )


def _asks_for(proposal: Proposal, thing: str) -> bool:
    words = _words(thing)
    if not words or NOT_THE_PRESENT.search(proposal.wording):
        return False
    label = PRESENT + label_pattern(thing)
    requests = [
        rf"\b{ASKING}\ (?:your|ur)\ {label}{ENDING}",
        rf"\bhow\ (?:many|much)\ {label}\ (?:do|did|have)\ you\b(?!\ (?:\w+\ )?(?:gain|los[et]|lift|want))",
        rf"\b(?:is\ your\ {label}|my\ {label}\ is)\ {COMPARED}",
        *(idiom for name, idiom in IDIOMS.items() if name == words[-1]),
    ]
    request = re.compile("|".join(requests), re.VERBOSE)
    # A form's label, "Weight (kg)", asks for it too; the same word as one option among others does not.
    heading = re.compile(rf"(?:your\ )?{label}{ENDING}", re.VERBOSE)
    return any(map(request.search, proposal.readings)) or any(map(heading.match, proposal.wordings))


def _words(label: str) -> list[str]:
    """The words that name a thing: "Your weight (kg)" and "Weight in kg" both name weight."""
    return re.findall(
        r"\w+", re.split(r" \(|, | in ", folded(label).removeprefix("your ").removeprefix("the "))[0]
    )
