"""Values so far from all the others that they would decide a result alone."""

import math

import numpy as np

from hunchwork_modeler.engine.table import Floats

# An answer is extreme beyond the middle 80% widened on each side by this many times its width.
ANSWER_REACH = 1.5
# A label is absurd beyond a gap of this many times the range of the others, and more where they are few.
LABEL_GAP = 3.0
ABSURD_SHARE = 0.02
FEWEST_ORDINARY_LABELS = 7


def tame_answers(values: Floats) -> Floats:
    """One question's answers, with each extreme one moved to the nearest that is not."""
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
    return np.clip(values, ordinary[0], ordinary[-1])


def tame_labels(labels: Floats) -> Floats:
    """The labels, with each absurd one moved to the nearest that is not.

    Only the labels are consulted, so no example is spared for being hard to predict. A long tail
    has no such gap, and stays as it is.
    """
    most = min(max(2, math.ceil(ABSURD_SHARE * len(labels))), len(labels) - FEWEST_ORDINARY_LABELS)
    if most < 1:
        return labels
    outward = labels[np.argsort(np.abs(labels - np.median(labels)), kind="stable")]
    # For each of the farthest labels, the range of those that lie nearer.
    low, high = (bound.accumulate(outward)[-most - 1 : -1] for bound in (np.minimum, np.maximum))
    gap = np.maximum(outward[-most:] - high, low - outward[-most:])
    needed = LABEL_GAP * (1 + FEWEST_ORDINARY_LABELS / len(labels)) * (high - low)
    absurd = np.flatnonzero((gap > needed) & (high > low))
    return np.clip(labels, low[absurd[0]], high[absurd[0]]) if absurd.size else labels
