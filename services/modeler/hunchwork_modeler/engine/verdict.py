"""Signal, no signal, or too little data to say."""

from collections.abc import Callable

import numpy as np

from hunchwork_modeler.engine.arrays import Indices, Mask
from hunchwork_modeler.engine.evidence.betting import betting_test
from hunchwork_modeler.engine.evidence.gate import Evidence
from hunchwork_modeler.engine.evidence.shuffling import predictions_beat_shuffles, shuffle_test
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.training import Trained
from hunchwork_shared.results import Skill, Verdict
from hunchwork_shared.stakes import stakes_of

FEWEST_EXAMPLES_FOR_SIGNAL = 8
# With fewer, finding nothing says more about the table than about the questions.
FEWEST_EXAMPLES_FOR_NO_SIGNAL = 20
# The model's door costs a fit, so it is tried only for a model that has shown this much.
PROMISING_R2 = 0.05


def questions_on_trial(material: Material, allowed: Mask) -> Indices:
    """The questions that can be tested, or none if the examples are too few or all alike."""
    labels = material.labels[material.distinct(material.labelled)]
    if len(labels) < FEWEST_EXAMPLES_FOR_SIGNAL or labels.min() == labels.max():
        return np.empty(0, dtype=np.intp)
    return np.flatnonzero(allowed & material.answered_enough(material.labelled))


def weigh_questions(material: Material, allowed: Mask, live: bool) -> Evidence:
    """The questions' door, with one entry of `significant` for each question of the table."""
    significant = np.zeros(len(allowed), dtype=bool)
    columns = questions_on_trial(material, allowed)
    if not columns.size:
        return Evidence(False, significant)
    sample = material.sample(material.cells, material.distinct(material.labelled), columns)
    if live:
        evidence = betting_test(sample, stakes_of(material.table.questions)[columns])
    else:
        evidence = shuffle_test(sample, material.settings.seed)
    significant[columns] = evidence.significant
    return Evidence(evidence.is_open, significant)


def passes_on_unseen_half(material: Material, train: Callable[[Indices], Trained]) -> bool:
    """The model's door for a finished table. It admits curves and combinations that no one question shows."""
    seed = material.settings.seed
    unseen, seen = np.array_split(
        np.random.default_rng(seed).permutation(material.distinct(material.labelled)), 2
    )
    return predictions_beat_shuffles(train(seen).forecast(unseen).value, material.labels[unseen], seed)


def verdict_of(material: Material, allowed: Mask, skill: Skill, gate_is_open: bool) -> Verdict:
    if not questions_on_trial(material, allowed).size:
        return "too_little_data"
    if gate_is_open and (skill.r2 or 0) > 0:
        return "signal"
    enough = len(material.distinct(material.labelled)) >= FEWEST_EXAMPLES_FOR_NO_SIGNAL
    return "no_signal" if enough else "too_little_data"
