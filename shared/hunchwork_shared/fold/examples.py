"""A panel's examples from arrival to label or retirement, and the end of the study."""

from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.events import (
    ExampleDefined,
    ExampleRetired,
    LabelAgreed,
    QuestionUnanswerable,
    RoundDiscarded,
    StudyFinished,
)
from hunchwork_shared.fold.tasks import withdraw_needless
from hunchwork_shared.ledger import NO_ENTRY
from hunchwork_shared.panel import Row, Slot
from hunchwork_shared.study import Study


def admits_example(study: Study, event: ExampleDefined) -> bool:
    row = study.panel.rows.get(event.example.id)
    if row and event.revision <= row.revision:
        return False
    if study.rules.kind != "panel" or not event.example.id:
        raise Invalid("Only a panel has examples, and each has an id.")
    if row and (row.origin != "target" or event.label is not None):
        raise Conflict("Only a target can be edited.")
    if event.label is not None:
        study.rules.outcome.check(event.label)
    for question_id, value in event.answers.items():
        study.column(question_id).question.check(value)
    return True


def set_example(study: Study, event: ExampleDefined) -> None:
    example, rows = event.example, study.panel.rows
    row = rows.setdefault(example.id, Row(len(rows), example, "target" if event.label is None else "import"))
    row.example, row.revision, row.retired = example, event.revision, None
    if event.label is not None:
        study.labels[example.id] = event.label
    for question_id, value in event.answers.items():
        column = study.columns[question_id].index
        row.given[question_id] = study.ledger.add(
            row.index, column, value, row.given.get(question_id, NO_ENTRY)
        )


def admits_count(study: Study, event: LabelAgreed | RoundDiscarded) -> bool:
    row = study.panel.row(event.example)
    if row.origin == "target" or event.example in study.labels or event.round != len(row.rounds) - 1:
        return False
    if isinstance(event, LabelAgreed):
        study.rules.outcome.check(event.value)
    return True


def agree(study: Study, event: LabelAgreed) -> None:
    study.labels[event.example] = event.value
    withdraw_needless(study)


def discard(study: Study, event: RoundDiscarded) -> None:
    study.panel.rows[event.example].rounds.append(Slot())


def admits_retirement(study: Study, event: ExampleRetired) -> bool:
    row = study.panel.row(event.example)
    return row.retired is None and row.revision == event.revision


def retire(study: Study, event: ExampleRetired) -> None:
    study.panel.rows[event.example].retired = event.reason
    withdraw_needless(study)


def admits_giving_up(study: Study, event: QuestionUnanswerable) -> bool:
    return study.column(event.question).question.id not in study.panel.unanswerable


def give_up(study: Study, event: QuestionUnanswerable) -> None:
    study.panel.unanswerable.add(event.question)
    withdraw_needless(study)


def admits_ending(study: Study, event: StudyFinished) -> bool:
    return study.panel.ending is None


def finish(study: Study, event: StudyFinished) -> None:
    study.panel.ending = event.reason
    withdraw_needless(study)
