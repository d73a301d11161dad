"""Each label of a live study against a model that knew only the labels before it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_modeler.engine.learning.validation import skill_of
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.training import Trained
from hunchwork_shared.results import Skill

FIRST_CHECKPOINT = 10
GROWTH = 1.5


@dataclass(frozen=True)
class Forward:
    # NaN before the first checkpoint.
    predicted: Floats
    skill: Skill | None


def checkpoints(labels: int) -> list[int]:
    """How many labels each refit knows. A growing study keeps its earlier checkpoints."""
    known, found = FIRST_CHECKPOINT, []
    while known < labels:
        found.append(known)
        known = math.ceil(known * GROWTH)
    return found


def look_forward(material: Material, train: Callable[[Indices], Trained]) -> Forward:
    """One prediction for each distinct labelled example, in order of arrival."""
    rows = material.distinct(material.labelled)
    predicted, baseline = np.full((2, len(rows)), np.nan)
    starts = checkpoints(len(rows))
    if not starts:
        return Forward(predicted, None)
    limits = material.label_limits(rows)
    scored = np.clip(material.labels[rows], *limits)
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        predicted[start:end] = train(rows[:start]).forecast(rows[start:end]).value
        baseline[start:end] = scored[:start].mean()
    made = slice(starts[0], None)
    return Forward(
        predicted, skill_of("forward", scored[made], np.clip(predicted[made], *limits), baseline[made])
    )
