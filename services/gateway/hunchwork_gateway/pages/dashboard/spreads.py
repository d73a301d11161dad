"""How one question's answers are spread: exactly, or blurred so that none is one person's."""

from typing import NamedTuple

from hunchwork_gateway.language import percent, whole
from hunchwork_shared.release import FEWEST_PEOPLE, coarse_digits
from hunchwork_shared.snapshots import Distribution


class Spread(NamedTuple):
    """A number has quartiles. Any other question has, for each level, a size and that size in words."""

    quartiles: list[float]
    sizes: list[float]
    texts: list[str]


def exact(given: Distribution) -> Spread:
    return Spread(given.percentiles[1:4], list(given.levels), list(map(whole, given.levels)))


def blurred(given: Distribution) -> Spread | None:
    """None where few have answered, or all but a few agree."""
    if given.levels:
        if min(max(given.levels), given.answers - max(given.levels)) < FEWEST_PEOPLE:
            return None
        fives = [round(count / FEWEST_PEOPLE) for count in given.levels]
        shares = [each / sum(fives) for each in fives]
        return Spread([], shares, list(map(percent, shares)))
    # Then five people lie beyond each quartile.
    if given.answers < 4 * FEWEST_PEOPLE or given.percentiles[0] == given.percentiles[-1]:
        return None
    digits = coarse_digits(given.percentiles[-1] - given.percentiles[0]) + 1
    return Spread([round(each, digits) for each in given.percentiles[1:4]], [], [])
