"""What participants say about themselves. An edit number is used once, so a retry counts once."""

import math

from hunchwork_shared.errors import Conflict
from hunchwork_shared.events import AnswerGiven, OutcomeReported, QuestionSkipped, ValueRefused
from hunchwork_shared.fold.members import require_taking_part
from hunchwork_shared.ledger import NO_ENTRY
from hunchwork_shared.study import Column, Participant, Refusal, Study


def admits_outcome(study: Study, event: OutcomeReported) -> bool:
    _require_survey(study)
    participant = study.participant(event.actor)
    if event.edit == participant.next_outcome_edit:
        require_taking_part(study, participant)
        study.rules.outcome.check(event.value)
        return True
    last = participant.report
    if last and (last.value, last.fields, last.readings) == (event.value, event.fields, event.readings):
        return False
    raise Conflict("Your outcome was changed from elsewhere at the same moment. Try again.")


def set_outcome(study: Study, event: OutcomeReported) -> None:
    participant = study.participants[event.actor]
    participant.report = event
    study.labels[participant.id] = event.value
    if participant.imported:
        study.release.pass_label(participant.id, event.value)
    else:
        study.release.hold_label(participant.id, event.value, len(study.ledger.rows))


def admits_reply(study: Study, event: AnswerGiven | QuestionSkipped) -> bool:
    value = event.value if type(event) is AnswerGiven else None
    participant, question = study.participant(event.actor), study.column(event.question).question
    if study.ledger.repeats(participant.entries.get(event.question, NO_ENTRY), event.edit, value):
        return False
    _require_survey(study)
    if question.retired:
        raise Conflict("This question is no longer asked.")
    require_taking_part(study, participant)
    require_outcome(study, participant)
    if value is not None:
        question.check(value)
    return True


def _require_survey(study: Study) -> None:
    if study.rules.kind != "survey":
        raise Conflict("In a panel only assigned tasks count, and nobody answers about themselves.")


def require_outcome(study: Study, participant: Participant) -> None:
    if study.owes_outcome(participant):
        raise Conflict("This study asks for your outcome ({name}) first.", name=study.rules.outcome.name)


def add_answer(study: Study, event: AnswerGiven) -> None:
    enter(study, study.participants[event.actor], study.columns[event.question], event.value)


def add_skip(study: Study, event: QuestionSkipped) -> None:
    enter(study, study.participants[event.actor], study.columns[event.question], math.nan)


def enter(study: Study, participant: Participant, column: Column, value: float) -> None:
    question_id = column.question.id  # one string shared by every participant, not one for each event
    latest = participant.entries.get(question_id, NO_ENTRY)
    entry = participant.entries[question_id] = study.ledger.add(participant.row, column.index, value, latest)
    if participant.imported:
        study.release.pass_answer(column.index, entry + 1)
    elif not math.isnan(value) or latest != NO_ENTRY:
        study.release.hold_answer(participant.id, column.index, entry + 1)


def admits_refusal(study: Study, event: ValueRefused) -> bool:
    study.participant(event.actor)
    if event.question is not None:
        study.column(event.question)
    return event.id not in study.refused


def add_refusal(study: Study, event: ValueRefused) -> None:
    study.refused[event.id] = Refusal(event.actor, event.question)
    study.roster.refusals[event.actor] += 1
