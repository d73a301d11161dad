"""Predictions for examples that the model had not seen, and the skill that they show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_modeler.engine.learning.intervals import Intervals
from hunchwork_modeler.engine.learning.sample import Forecast, Sample
from hunchwork_shared.results import Skill

Method = Literal["jackknife", "folds", "forward", "none"]
# Given the training rows, it makes every choice that looks at labels and returns a forecaster of other rows.
FitOn = Callable[[Indices], Callable[[Indices], Forecast]]

FEWEST_EXAMPLES = 3
LARGEST_JACKKNIFE = 30


@dataclass(frozen=True)
class Validation:
    """For each row of the sample, what was predicted without its group."""

    predicted: Floats
    # The mean of the training labels: the prediction to beat.
    baseline: Floats
    fold: Indices
    skill: Skill
    intervals: Intervals


def validate(sample: Sample, fit_on: FitOn, seed: int) -> Validation:
    """Call `fit_on` once for each fold. Too few examples give NaN predictions and no skill."""
    fold = assign_folds(sample, seed)
    folds = len(np.unique(fold))
    predicted, spread, lean, baseline = np.full((4, len(sample)), np.nan)
    if folds < FEWEST_EXAMPLES:
        skill = Skill(method="none", examples=0, r2=None, median_abs_error=None, mad=None)
    else:
        for held in (fold == each for each in range(folds)):
            forecast = fit_on(np.flatnonzero(~held))(np.flatnonzero(held))
            predicted[held], spread[held], lean[held] = forecast.value, forecast.spread, forecast.lean
            baseline[held] = sample.y[~held].mean()
        method: Method = "jackknife" if folds > sample.group_numbers().max() else "folds"
        skill = skill_of(method, sample.y, predicted, baseline)
    return Validation(predicted, baseline, fold, skill, Intervals(sample, Forecast(predicted, spread, lean)))


def assign_folds(sample: Sample, seed: int) -> Indices:
    """Each row's fold, from 0. It never depends on the labels."""
    examples = int(sample.group_numbers().max(initial=0)) + 1
    if examples <= LARGEST_JACKKNIFE:
        return sample.group_numbers()
    # The more examples there are, the less a model loses by missing a share of them.
    return sample.folds(10 if examples <= 400 else 5 if examples <= 5000 else 3, seed)


def skill_of(method: Method, labels: Floats, predicted: Floats, baseline: Floats) -> Skill:
    """R² is measured against `baseline`, and is None where that makes no error."""
    error = labels - predicted
    to_beat = float(np.sum((labels - baseline) ** 2))
    return Skill(
        method=method,
        examples=len(labels),
        r2=1 - float(error @ error) / to_beat if to_beat else None,
        median_abs_error=float(np.median(np.abs(error))),
        mad=float(np.median(np.abs(error - np.median(error)))),
    )
