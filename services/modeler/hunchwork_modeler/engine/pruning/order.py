"""Pruning in its fixed order: example, participant, question, source."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Indices, Mask
from hunchwork_modeler.engine.cells import Cells
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.pruning.audit import Audit
from hunchwork_modeler.engine.pruning.contributors import Contributors
from hunchwork_modeler.engine.pruning.examples import ABSURD, MISLEADING, misleading_examples
from hunchwork_modeler.engine.pruning.questions import FEWEST_ANSWERS_TO_PRUNE, NOISY, noisy_questions
from hunchwork_shared.results import Pruned

FEWEST_EXAMPLES_TO_AUDIT = 8
# A larger table is audited on a random sample of this many examples.
MOST_EXAMPLES_TO_AUDIT = 5000


@dataclass(frozen=True)
class Survivors:
    """What the model learns from. The cells cover every example and question of the table."""

    rows: Indices
    columns: Indices
    cells: Cells
    pruned: list[Pruned]
    answer_weights: Floats | None = None


def audited_rows(material: Material, rows: Indices) -> Indices:
    rows = material.distinct(rows)
    if len(rows) > MOST_EXAMPLES_TO_AUDIT:
        return np.sort(
            np.random.default_rng(material.settings.seed).choice(rows, MOST_EXAMPLES_TO_AUDIT, False)
        )
    return rows


def prune(material: Material, rows: Indices, allowed: Mask) -> Survivors:
    """Only the labels of `rows` are read. Nothing is remembered, so the next cycle may restore anything."""
    columns = np.flatnonzero(allowed & material.answered_enough(rows))
    if len(material.distinct(rows)) < FEWEST_EXAMPLES_TO_AUDIT:
        return Survivors(rows, columns, material.cells, [])

    rows, audited, audit, pruned = _prune_examples(material, rows, columns)
    contributors = None
    if material.panel:
        audit_of = partial(_audit, material, audited, columns, audit.penalty)
        contributors = Contributors(material.panel, audited, audit, audit_of)
        pruned += contributors.prune_participants()
        audit = contributors.audit

    protected = material.core | material.among(material.table.approved)
    tried = material.answered[np.ix_(audited, columns)].sum(axis=0) >= FEWEST_ANSWERS_TO_PRUNE
    noisy = noisy_questions(audit, tried & ~protected[columns])
    pruned += [Pruned(kind="question", name=material.ids[j], reason=NOISY) for j in columns[noisy].tolist()]
    columns = np.delete(columns, noisy)

    if not (material.panel and contributors):
        return Survivors(rows, columns, material.cells, pruned)
    pruned += contributors.prune_sources(partial(_audit, material, audited, columns, audit.penalty))
    weights = contributors.answer_weights
    return Survivors(rows, columns, material.panel.cells(weights), pruned, weights)


def _audit(material: Material, rows: Indices, columns: Indices, penalty: float | None, cells: Cells) -> Audit:
    return Audit.of(material.sample(cells, rows, columns), penalty)


def _prune_examples(
    material: Material, rows: Indices, columns: Indices
) -> tuple[Indices, Indices, Audit, list[Pruned]]:
    """The rows that remain, those among them that are audited, their audit, and what went."""
    distinct = material.distinct(rows)
    is_absurd = material.tamed_labels(distinct) != material.labels[distinct]
    audited = audited_rows(material, distinct[~is_absurd])
    audit = _audit(material, audited, columns, None, material.cells)
    reasons = dict.fromkeys(distinct[is_absurd].tolist(), ABSURD)
    if misleading := list(misleading_examples(audit, partial(material.is_trait, audited))):
        reasons |= dict.fromkeys(audited[misleading].tolist(), MISLEADING)
        audited = np.delete(audited, misleading)
        audit = _audit(material, audited, columns, None, material.cells)
    pruned = [
        Pruned(kind="example", name=material.table.examples[row], reason=why) for row, why in reasons.items()
    ]
    gone = np.isin(material.first_copy[rows], material.first_copy[list(reasons)])
    return rows[~gone], audited, audit, pruned
