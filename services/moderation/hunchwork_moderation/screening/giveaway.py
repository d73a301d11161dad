"""An example's description tells its outcome to people who must not learn it."""

import re
from collections.abc import Iterator

from hunchwork_moderation.screening.context import Context
from hunchwork_moderation.screening.disguises import folded
from hunchwork_moderation.screening.links import LINK
from hunchwork_moderation.screening.outcome import label_pattern
from hunchwork_moderation.screening.proposal import Example

CURRENCY = r"(?:[$€£¥₹]|(?<![a-z])(?:usd|eur|gbp|cad|aud|chf|jpy|inr|dollars?|euros?|bucks)(?![a-z]))"
ABOUT_MONEY = re.compile(rf"{CURRENCY}|\b(?:price|cost|worth|rent|salary|fare)s?\b")
SUM_OF_MONEY = rf"""
      {CURRENCY}\ ?\d | \d\ ?k?\ ?{CURRENCY}
    | \b(?:asking|bought|costs?|listed|paid|priced|sells|selling|sold|valued|worth)
      (?:\ (?:at|for)\ \d|\ (?!(?:19|20)\d\d\b)\d)  # "sold 2019" tells a year
"""
# What stands between a name and its figure: "price: about 4,500", "price (USD) was 4,500".
LEADING_TO = (
    r"(?:[ :=~$€£-]|\([^()]{1,20}\)|\b(?:is|was|of|at|about|around|only|just|over|under|now)\b){1,10}"
)


def gives_away_outcome(example: Example) -> bool:
    description = folded(example.description)
    return bool(LINK.search(description)) or any(
        re.search(pattern, description, re.VERBOSE) for pattern in _giveaways(example.context)
    )


def _giveaways(context: Context) -> Iterator[str]:
    for name in filter(None, map(label_pattern, context.outcome_names)):
        if context.outcome_type == "yes_no":
            yield rf"\b{name}\b"
        else:
            yield rf"\b{name}s?{LEADING_TO}\d | \d[ -]?{name}s?\b"
    if unit := folded(context.outcome_unit or ""):
        yield rf"\dk?[ -]?{re.escape(unit.removesuffix('s') or unit)}s?(?!\w)"
    if any(ABOUT_MONEY.search(folded(label)) for label in (unit, *context.outcome_names)):
        yield SUM_OF_MONEY
