"""What a reader must know to take a result's figures rightly."""

from collections.abc import Iterator

import numpy as np

from hunchwork_modeler.engine.effects import dominates
from hunchwork_modeler.engine.learning.validation import Validation, skill_of
from hunchwork_modeler.engine.material import Material
from hunchwork_shared.results import QuestionResult, Verdict


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def notes_on_data(material: Material, validation: Validation | None) -> Iterator[str]:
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
        if validation and validation.skill.r2 is not None:
            raw = skill_of(validation.skill.method, labels, validation.predicted, validation.baseline)
            note += f" Taken at face value, R² is {raw.r2:.2f}."
        yield note


def notes_on_questions(
    material: Material, questions: list[QuestionResult], verdict: Verdict
) -> Iterator[str]:
    table, rows = material.table, material.distinct(material.labelled)
    labels = material.tamed_labels(rows)
    place = {name: j for j, name in enumerate(material.ids)}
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
