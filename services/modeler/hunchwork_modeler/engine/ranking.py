"""The report on each question, best first."""

from dataclasses import replace

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Mask
from hunchwork_modeler.engine.effects import controls_of, effects_of, power_of
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.pruning.audit import Audit
from hunchwork_modeler.engine.pruning.order import FEWEST_EXAMPLES_TO_AUDIT, audited_rows
from hunchwork_modeler.engine.training import Trained
from hunchwork_shared.results import Effect, QuestionResult, QuestionStatus


def rank_questions(
    material: Material, trained: Trained | None, dominant: Mask, significant: Mask
) -> list[QuestionResult]:
    """Pruned examples still count here: leaving out what fits badly would flatter every question."""
    questions, confidence = material.table.questions, material.settings.confidence
    rows = material.distinct(material.labelled)
    labels = material.tamed_labels(rows)
    values = (trained.survivors.cells if trained else material.cells).value
    controls = {j: controls_of(questions[j], values[rows, j]) for j in np.flatnonzero(material.core).tolist()}
    nothing = np.empty((len(rows), 0))
    added, coefficients = _added_r2(material, trained), np.full(len(questions), np.nan)
    if trained and material.settings.name == "linear" and trained.fitted.coefficients is not None:
        coefficients[trained.survivors.columns] = trained.fitted.coefficients

    ranked = []
    for j, status in enumerate(_statuses(material, trained, dominant)):
        question, answers = questions[j], values[rows, j]
        power = power_of(question, answers, labels)
        effects = effects_of(question, answers, labels, nothing, confidence)
        clearest = max(effects, key=_clarity, default=None)
        adjusted = None
        if clearest and (others := [columns for core, columns in controls.items() if core != j]):
            held_fixed = effects_of(question, answers, labels, np.hstack(others), confidence)
            adjusted = next((effect for effect in held_fixed if effect.option == clearest.option), None)
        result = QuestionResult(
            name=material.ids[j],
            text=question.text,
            answers=int(np.isfinite(answers).sum()),
            r2=power.r2 if power else None,
            significant=bool(significant[j]),
            effect=clearest,
            adjusted_effect=adjusted,
            added_r2=_number(added, j),
            status=status,
            options=effects if question.type == "choice" else [],
            coefficient=_number(coefficients, j),
        )
        in_play = status in ("used", "pruned")
        ranked.append(((in_play, result.significant, power.merit if power else -1, result.r2 or 0), result))
    return [result for _, result in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def _added_r2(material: Material, trained: Trained | None) -> Floats:
    """How far the audit model's jackknife R² falls without each question that the model uses."""
    added = np.full(len(material.ids), np.nan)
    rows = audited_rows(material, material.labelled)
    if trained is None or len(rows) < FEWEST_EXAMPLES_TO_AUDIT:
        return added
    columns = trained.survivors.columns
    sample = material.sample(trained.survivors.cells, rows, columns)
    labels = material.tamed_labels(rows)
    if labels.min() < labels.max():
        audit = Audit.of(replace(sample, y=labels))
        questions, errors = audit.errors_without_each_question()
        to_beat = labels.var() * (len(rows) / (len(rows) - 1)) ** 2
        added[columns[questions]] = np.mean(errors**2 - audit.errors**2, axis=1) / to_beat
    return added


def _statuses(material: Material, trained: Trained | None, dominant: Mask) -> list[QuestionStatus]:
    enough = material.answered_enough(material.labelled)
    pruned = {each.name for each in trained.survivors.pruned if each.kind == "question"} if trained else set()

    def status(j: int) -> QuestionStatus:
        if dominant[j]:
            return "dominant"
        if not material.chosen[j]:
            return "not_chosen"
        if not enough[j]:
            return "too_few_answers"
        return "pruned" if material.ids[j] in pruned else "used"

    return [status(j) for j in range(len(material.ids))]


def _clarity(effect: Effect) -> float:
    return abs(effect.size) / (effect.high - effect.low) if effect.high > effect.low else np.inf


def _number(values: Floats, j: int) -> float | None:
    return float(values[j]) if np.isfinite(values[j]) else None
