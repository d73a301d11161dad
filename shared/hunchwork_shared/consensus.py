"""When votes on a label agree. The aim is solid ground that the group shares, not the truth."""

from collections.abc import Collection
from statistics import fmean, median, quantiles

# With this many votes one outlier may go, and with the second number, two.
VOTES_FOR_OUTLIERS = (4, 7)
FEWEST_LABELS_FOR_SCALE = 5


def agreed_label(votes: Collection[float], tolerance: float) -> float | None:
    """The mean of the most votes that lie within `tolerance` of each other, if few enough are left out."""
    rising = sorted(votes)
    for outliers in range(1 + sum(len(rising) >= enough for enough in VOTES_FOR_OUTLIERS)):
        runs = [rising[start : len(rising) - outliers + start] for start in range(outliers + 1)]
        tightest = min(runs, key=lambda run: run[-1] - run[0])
        if tightest[-1] - tightest[0] <= tolerance:
            return min(max(fmean(tightest), tightest[0]), tightest[-1])
    return None


def default_tolerance(votes: Collection[float], other_labels: Collection[float]) -> float:
    """A spread is small beside the differences between examples: half the labels' interquartile range.

    Until there are enough labels to tell, it is a fifth of the middle vote. Where many labels tie their
    range collapses, so that fifth still applies, up to a sixth of the labels' range without its two ends.
    """
    fifth = abs(median(votes)) / 5
    if len(other_labels) >= FEWEST_LABELS_FOR_SCALE:
        (lower, _, upper), rising = quantiles(other_labels), sorted(other_labels)
        return max((upper - lower) / 2, min(fifth, (rising[-2] - rising[1]) / 6)) or fifth
    return fifth
