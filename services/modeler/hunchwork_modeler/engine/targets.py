"""Predictions for the examples without a label, where nothing can expose a lie but the other answers."""

from dataclasses import replace

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Mask, ratio
from hunchwork_modeler.engine.cells import Cells, Opinions
from hunchwork_modeler.engine.design import design_of
from hunchwork_modeler.engine.evidence.ranks import normal_scores
from hunchwork_modeler.engine.learning.intervals import Intervals
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.training import Trained
from hunchwork_shared.results import Prediction

ROUNDS = 10
# In standard errors: the lean at which a participant keeps about 60% of their weight on a target.
TOLERATED_LEAN = 1.1
# In the usual disagreement: the most that one answer adds to a lean.
LARGEST_STEP = 2.5
FEWEST_ANSWERS_TO_COMPARE = 5
# Participants times examples. Beyond it, nobody's shift is measured.
MOST_ROWS_TO_REFIT = 20_000


def predict_targets(final: Trained, intervals: Intervals) -> list[Prediction]:
    material = final.trainer.material
    targets, weights = material.targets, final.survivors.answer_weights
    if not targets.size:
        return []
    unweighted = shifts = None
    if material.panel:
        opinions, agreement = material.panel.opinions, material.panel.agreement
        if weights is None:
            weights = agreement.of_answers(agreement.weight)
        on_target = np.isin(opinions.example, targets)
        weights = _without_leaning(opinions, weights, on_target, _directions(material, final))
        forecast = final.forecast(targets, opinions.combine(weights))
        unweighted = final.forecast(targets, Cells(opinions.plain())).value
        shifts = _largest_shifts(final, opinions, weights, forecast.value)
    else:
        forecast = final.forecast(targets)
    bounds = intervals.around(forecast, material.settings.confidence)
    return [
        Prediction(
            example=material.table.examples[row],
            value=float(forecast.value[i]),
            low=None if bounds is None else float(bounds[i, 0]),
            high=None if bounds is None else float(bounds[i, 1]),
            unweighted=None if unweighted is None else float(unweighted[i]),
            largest_shift=None if shifts is None else float(shifts[i]),
        )
        for i, row in enumerate(targets.tolist())
    ]


def _largest_shifts(final: Trained, opinions: Opinions, weights: Floats, predicted: Floats) -> Floats | None:
    """The furthest each prediction moves when the model is refitted without one participant's answers."""
    people = np.unique(opinions.participant[weights > 0])
    if len(people) * opinions.shape[0] > MOST_ROWS_TO_REFIT:
        return None
    shifts = np.zeros(len(predicted))
    for person in people:
        without = replace(final.survivors, cells=opinions.combine(weights * (opinions.participant != person)))
        moved = Trained(final.trainer, without).forecast(final.trainer.material.targets).value
        shifts = np.maximum(shifts, np.abs(moved - predicted))
    return shifts


def _directions(material: Material, final: Trained) -> Floats:
    """Which way, and how strongly, each question points to a higher outcome. A choice points nowhere."""
    survivors = final.survivors
    columns = survivors.columns[~material.categorical[survivors.columns]]
    sample = material.sample(survivors.cells, survivors.rows, columns)
    design = design_of(sample, normal_scores)
    directions = np.zeros(len(material.ids))
    directions[columns[design.question]] = normal_scores(sample.y) @ design.matrix
    return directions


def _without_leaning(opinions: Opinions, weights: Floats, on_target: Mask, directions: Floats) -> Floats:
    """The weights, lowered for whoever shades all of a target's answers towards one end.

    Each such answer can pass for ordinary disagreement. Their sum, signed by `directions`, cannot.
    """
    crowded = np.bincount(opinions.cell) >= FEWEST_ANSWERS_TO_COMPARE
    # An expert, who weighs more than 1, is expected to differ from the rest.
    has_expert = np.bincount(opinions.cell, weights > 1) > 0
    compared = on_target & (crowded & ~has_expert)[opinions.cell]
    if not compared.any():
        return weights
    direction = directions[opinions.question] * compared * opinions.share
    voice = np.unique(
        opinions.example * len(opinions.participants) + opinions.participant, return_inverse=True
    )[1]
    length = np.sqrt(np.bincount(voice, direction**2))
    noise = np.sqrt(opinions.noise(weights))
    steady = weights
    for _ in range(ROUNDS):
        value = opinions.combine(steady).value[opinions.example, opinions.question]
        off = (np.nan_to_num(opinions.tamed - value) / noise).clip(-LARGEST_STEP, LARGEST_STEP)
        lean = ratio(np.bincount(voice, direction * off), length)[voice]
        steady = weights * np.exp(-((lean / TOLERATED_LEAN).clip(-4, 4) ** 2) / 2 * compared)
    return steady
