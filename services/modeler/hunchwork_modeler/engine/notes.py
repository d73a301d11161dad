"""What a reader must know to take a result's figures rightly."""

from collections.abc import Iterator

import numpy as np

from hunchwork_modeler.engine.arrays import Floats, Mask
from hunchwork_modeler.engine.effects import dominates
from hunchwork_modeler.engine.learning.validation import Validation, skill_of
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.pruning.order import Survivors
from hunchwork_shared.results import QuestionResult, Verdict

# In widths of the known examples' range, beyond its ends.
FAR_BEYOND = 0.25


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def notes_on_data(material: Material, validation: Validation) -> Iterator[str]:
    if material.impossible_answers:
        answers = counted(material.impossible_answers, "answer")
        yield f"Treated as blank: {answers} outside the question's range."
    if copies := len(material.labelled) - len(material.distinct(material.labelled)):
        yield (
            f"Found {counted(copies, 'row')} repeating an earlier example. "
            "Copies stay together in validation and count once as evidence."
        )
    labels = material.labels[material.labelled]
    if absurd := int(np.sum(material.tamed_labels(material.labelled) != labels)):
        note = (
            f"Found {counted(absurd, 'outcome')} far beyond all the others. In the skill and the questions' "
            "figures, such an outcome counts as the nearest ordinary one."
        )
        if validation.skill.r2 is not None:
            raw = skill_of(validation.skill.method, labels, validation.predicted, validation.baseline)
            note += f" Taken at face value, R² is {raw.r2:.2f}."
        yield note


def notes_on_targets(material: Material, survivors: Survivors) -> Iterator[str]:
    """The skill was measured on the known examples, and says little about a target unlike them."""
    targets, columns, values = material.targets, survivors.columns, survivors.cells.value
    if not (targets.size and columns.size):
        return
    if blank := int(np.isnan(values[np.ix_(targets, columns)]).all(axis=1).sum()):
        yield (
            f"For {counted(blank, 'target')}, none of the model's questions has an answer. "
            "Such a prediction rests on the known outcomes alone."
        )
    beyond = np.column_stack(
        [_is_beyond(values[targets, j], values[survivors.rows, j], material.categorical[j]) for j in columns]
    )
    if beyond.any():
        worst = material.table.questions[columns[beyond.sum(axis=0).argmax()]]
        yield (
            f"For {counted(int(beyond.any(axis=1).sum()), 'target')}, an answer is unlike any known "
            f"example's, as for “{worst.text}”. Such a prediction can be far off, and its interval "
            "too narrow."
        )


def _is_beyond(asked: Floats, known: Floats, is_choice: bool) -> Mask:
    known = known[np.isfinite(known)]
    if is_choice or not known.size:
        return np.asarray(np.isfinite(asked) & ~np.isin(asked, known))
    reach = FAR_BEYOND * np.ptp(known)
    return np.asarray((asked < known.min() - reach) | (asked > known.max() + reach))


def notes_on_questions(
    material: Material, questions: list[QuestionResult], verdict: Verdict
) -> Iterator[str]:
    table, rows = material.table, material.distinct(material.labelled)
    labels = material.tamed_labels(rows)
    place = {name: j for j, name in enumerate(material.ids)}
    if unknown := [name for name in material.settings.questions if name not in place]:
        yield f"`model.questions` lists ids that no open question has: {', '.join(unknown)}."
    for question in questions:
        if question.status == "dominant":
            yield f"“{question.text}” predicts most of the outcome alone, so it waits for a moderator."
        elif question.name in table.approved and question.status == "used":
            j = place[question.name]
            still = dominates(
                table.questions[j], material.cells.value[rows, j], labels, material.settings.dominant_r2
            )
            yield (
                f"The model {'depends heavily' if still else 'may depend'} on “{question.text}”, which a "
                f"moderator approved although it was dominant. Its own r² is {question.r2 or 0:.2f}."
            )
    if verdict != "signal" and any(question.significant for question in questions):
        yield "A question is related to the outcome, but the model does not yet beat the average."
