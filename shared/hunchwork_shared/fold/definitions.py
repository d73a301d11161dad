"""The owner's rules and questions.

An edit counts whatever has been answered: were it refused here because of someone's answer, erasing
that person would change the study for everyone. Its writer checks that no stored value is affected,
and a value that slips in between the check and the edit is dropped rather than misread.
"""

import math
from collections.abc import Callable

from msgspec.structs import replace

from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.events import (
    QuestionDefined,
    RestoreFinished,
    RestoreStarted,
    StatusSet,
    StudyDefined,
    StudyFileServed,
)
from hunchwork_shared.fold.tasks import withdraw_needless
from hunchwork_shared.outcomes import Outcome
from hunchwork_shared.questions import Question, plain
from hunchwork_shared.study import Column, Refusal, Study

_EDITED_MEANWHILE = "Someone else changed the study at the same moment. Try again."


def admits_rules(study: Study, event: StudyDefined) -> bool:
    if event.rules.kind != study.rules.kind:
        raise Conflict("A study cannot change its `kind`.")
    if event.revision == study.revision + 1:
        return True
    if event.rules == study.rules:
        return False
    raise Conflict(_EDITED_MEANWHILE)


def set_rules(study: Study, event: StudyDefined) -> None:
    for labelled in outcomes_lost(study, event.rules.outcome):
        del study.labels[labelled]
        study.release.drop_label(labelled)
    if event.rules.consent != study.rules.consent:
        study.consent_revision = event.revision
    study.rules, study.revision = event.rules, event.revision


def admits_question(study: Study, event: QuestionDefined) -> bool:
    if not event.question.id:
        raise Invalid("The question has no id.")
    column = study.columns.get(event.question.id)
    if event.revision == (column.revision + 1 if column else 0):
        return True
    if column and column.question == event.question:
        return False
    raise Conflict(_EDITED_MEANWHILE)


def set_question(study: Study, event: QuestionDefined) -> None:
    question = event.question
    if column := study.columns.get(question.id):
        meant = replace(question, text=column.question.text) if event.reworded else question
        for entry in answers_lost(study, meant):
            study.refused[f"{event.id}/{entry}"] = Refusal(None, question.id)
        # Replaced answers go too, since the public figures may still rest on them.
        for entry in answers_lost(study, meant, ever=True):
            study.ledger.values[entry] = math.nan
        column.question, column.revision = question, event.revision
        withdraw_needless(study)
    else:
        study.columns[question.id] = Column(len(study.columns), question, event.origin, event.time_ms)


def admits_file(study: Study, event: StudyFileServed) -> bool:
    return event.digest != study.file_digest


def note_file(study: Study, event: StudyFileServed) -> None:
    study.file_digest, study.file_parts = event.digest, event.parts


def admits_restore(study: Study, event: RestoreStarted | RestoreFinished) -> bool:
    return study.is_restoring != isinstance(event, RestoreStarted)


def note_restore(study: Study, event: RestoreStarted | RestoreFinished) -> None:
    study.is_restoring = isinstance(event, RestoreStarted)


def admits_status(study: Study, event: StatusSet) -> bool:
    if event.number == study.status_changes:
        return True
    if event.status == study.status:
        return False
    raise Conflict(_EDITED_MEANWHILE)


def set_status(study: Study, event: StatusSet) -> None:
    if study.status != "open":
        # Nobody could do a panel's tasks meanwhile, so that time does not count against them.
        since_ms = next(each.time_ms for each in reversed(study.audit) if isinstance(each, StatusSet))
        for task in study.panel.held():
            task.expires_ms += max(0, event.time_ms - since_ms)
    study.status, study.status_changes = event.status, event.number + 1


def outcomes_lost(study: Study, edited: Outcome) -> list[str]:
    """The ids whose stored outcome would mean something else, or be impossible, after the edit."""
    if edited == study.rules.outcome:
        return []

    def survives(labelled: str) -> bool:
        edited.check(study.labels[labelled])
        participant = study.participants.get(labelled)
        report = participant and participant.report
        if report and report.fields:
            return edited.from_fields(report.fields) == report.value
        return not (report and report.readings) or edited.from_readings(report.readings) == report.value

    same = edited.means_the_same_as(study.rules.outcome)
    return [labelled for labelled in study.labels if not (same and _passes(survives, labelled))]


def answers_lost(study: Study, edited: Question, ever: bool = False) -> list[int]:
    """The ledger entries that would mean something else, or be impossible, after the edit."""
    column, values = study.columns[edited.id], study.ledger.values
    same = changed_key(column.question, edited) is None
    low, high = (
        -math.inf if edited.min is None else edited.min,
        math.inf if edited.max is None else edited.max,
    )
    if same and (edited.min, edited.max) == (column.question.min, column.question.max):
        return []
    entries = study.ledger.answers_to(column.index, ever)
    return [entry for entry in entries if not (same and low <= values[entry] <= high)]


def changed_key(before: Question, after: Question) -> str | None:
    """The first key whose edit gives old answers a new meaning. Options may be added at the end."""
    unchanged = {
        "type": before.type == after.type,
        "text": plain(before.text) == plain(after.text),
        "unit": before.unit == after.unit,
        "scale": (before.scale or 5) == (after.scale or 5),
        "options": before.options == after.options[: len(before.options)],
    }
    return next((key for key, same in unchanged.items() if not same), None)


def _passes(check: Callable[[str], bool], labelled: str) -> bool:
    try:
        return check(labelled)
    except Invalid:
        return False
