"""Values so far from all the others that they would decide a result alone."""

import math
from collections.abc import Callable

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Mask

# An answer is extreme beyond the middle 80% widened on each side by this many times its width.
ANSWER_REACH = 1.5
# A label is absurd beyond a gap of this many times the range of the others, and more where they are few.
LABEL_GAP = 3.0
ABSURD_SHARE = 0.02
FEWEST_ORDINARY_LABELS = 7


def singles_out(values: Floats, rows: Mask) -> bool:
    """Whether two or more of `rows` make up over two thirds of those with the highest, or lowest, values.

    Slips fall on rows at random. Extremes that something else singles out are a rare trait.
    """
    for signed in (values, -values):
        theirs = np.sort(signed[rows])
        among_rows = theirs.searchsorted(theirs, "right")
        among_all = np.sort(signed).searchsorted(theirs, "right")
        if np.any((among_rows >= 2) & (3 * among_rows > 2 * among_all)):
            return True
    return False


def tame_answers(values: Floats, labels: Floats | None = None) -> Floats:
    """One question's answers, with each extreme one moved to the nearest that is not.

    Extreme answers stand if the `labels` single them out.
    """
    if len(values) < 4:
        return values
    ordered = np.sort(values)
    median = ordered[len(ordered) // 2]
    unusual = ordered[ordered != median]
    # Where most give the same answer, the rest are judged among themselves, so a rare trait survives.
    judged = unusual if 2 * len(unusual) < len(ordered) else ordered
    low = high = median
    if len(judged) > 1:
        trim = max(1, len(judged) // 10)
        low, high = min(judged[trim], median), max(judged[-1 - trim], median)
    reach = ANSWER_REACH * (high - low)
    ordinary = ordered[(low - reach <= ordered) & (ordered <= high + reach)]
    limits = [ordinary[0], ordinary[-1]]
    if labels is not None and len(ordinary) < len(ordered):
        for side, beyond in enumerate((values < limits[0], values > limits[1])):
            if singles_out(labels, beyond):
                # There may still be a slip among them.
                distances = np.sort(np.abs(values[beyond] - median))
                limits[side] = median + (-2, 2)[side] * distances[(len(distances) - 1) // 2]
    return np.clip(values, limits[0], limits[1])


def label_limits(labels: Floats, is_trait: Callable[[Mask], bool]) -> tuple[float, float]:
    """The lowest and highest ordinary labels if others are absurd, and otherwise no limits.

    No prediction is consulted, so no example is spared for being hard to predict. A long tail has no
    such gap as an absurd label has.
    """
    most = min(max(2, math.ceil(ABSURD_SHARE * len(labels))), len(labels) - FEWEST_ORDINARY_LABELS)
    if most >= 1:
        outward = labels[np.argsort(np.abs(labels - np.median(labels)), kind="stable")]
        # For each of the farthest labels, the range of those that lie nearer.
        low, high = (bound.accumulate(outward)[-most - 1 : -1] for bound in (np.minimum, np.maximum))
        gap = np.maximum(outward[-most:] - high, low - outward[-most:])
        needed = LABEL_GAP * (1 + FEWEST_ORDINARY_LABELS / len(labels)) * (high - low)
        for i in np.flatnonzero((gap > needed) & (high > low)):
            if not is_trait((labels < low[i]) | (labels > high[i])):
                return float(low[i]), float(high[i])
    return -math.inf, math.inf
