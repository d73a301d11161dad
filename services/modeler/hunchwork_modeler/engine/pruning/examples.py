"""Examples whose outcome misleads the model about the others."""

from collections.abc import Callable, Iterator

import numpy as np

from hunchwork_modeler.engine.arrays import Mask
from hunchwork_modeler.engine.pruning.audit import Audit, improvement, threshold

MOST_PRUNED_SHARE = 0.05
MOST_SUSPECTS = 25
# Corrects the spread of normal errors for leaving out the largest 5%.
TRIMMED_SPREAD = 0.87

# No reason quotes a value: in a survey, an example is a person.
ABSURD = "Its outcome lies far beyond those of all the other examples."
MISLEADING = "Its outcome contradicts its answers, and the other examples are predicted better without it."


def misleading_examples(audit: Audit, is_trait: Callable[[Mask], bool]) -> Iterator[int]:
    """The rows that are further from the model than chance allows, and whose removal helps the rest."""
    examples = len(audit.labels)
    # Where most labels tie, as a yes/no outcome's do, every other label would pass for an outlier.
    if 2 * np.unique(audit.labels, return_counts=True)[1].max() >= examples:
        return
    size = np.abs(audit.residuals) / np.sqrt(audit.freedom)
    order = np.argsort(-size)
    most = max(1, int(MOST_PRUNED_SHARE * examples))
    spread = np.sqrt(np.mean(size[order[most:]] ** 2)) / TRIMMED_SPREAD
    far = size > threshold(examples, 2 * examples) * spread
    for side in (far & (audit.residuals > 0), far & (audit.residuals < 0)):
        if is_trait(side):
            far &= ~side
    remaining = np.arange(examples)
    for suspect in order[far[order]][: min(most, MOST_SUSPECTS)].tolist():
        place = int(remaining.searchsorted(suspect))
        _, t = improvement(np.delete(audit.errors, place), audit.errors_without_example(place))
        if t > threshold(examples, 1, chance=0.05):
            yield suspect
            audit = audit.restricted(np.delete(np.arange(len(remaining)), place), slice(None))
            remaining = np.delete(remaining, place)
