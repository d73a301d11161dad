"""Folding a repeated question, proposed or accepted, into the one that it repeats."""

from contextlib import suppress

from msgspec.structs import replace

from hunchwork_shared.errors import Conflict, Invalid
from hunchwork_shared.events import QuestionMerged, QuestionProposed, Reason
from hunchwork_shared.fold.answers import enter
from hunchwork_shared.fold.definitions import changed_key
from hunchwork_shared.fold.proposals import settle
from hunchwork_shared.fold.tasks import withdraw_needless
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Ruling, Study

MERGED = Reason("merged", "It was merged into a question that asks the same.")


def admits_merge(study: Study, event: QuestionMerged) -> bool:
    if study.merged.get(event.question) == event.into:
        return False
    if event.question == event.into or study.column(event.into).question.retired:
        raise Invalid("Choose another question, which is still asked, to merge this one into.")
    if event.question in study.merged or study.ruling(event.question).status == "rejected":
        raise Conflict("This question has already been merged or rejected.")
    return True


def merge(study: Study, event: QuestionMerged) -> None:
    """Answers move over only if they mean the same there, and never replace one given there."""
    study.merged[event.question] = event.into
    into = study.columns[event.into]
    question, answers = _take_out(study, event)
    if question and changed_key(replace(question, text=into.question.text), into.question) is None:
        for participant_id, value in answers.items():
            participant = study.participants[participant_id]
            if event.into not in participant.entries:
                with suppress(Invalid):
                    into.question.check(value)
                    enter(study, participant, into, value)
    study.release.number += 1
    withdraw_needless(study)


def _take_out(study: Study, event: QuestionMerged) -> tuple[Question | None, dict[str, float]]:
    if column := study.columns.get(event.question):
        column.question = replace(column.question, retired=True)
        return column.question, {
            participant.id: value
            for participant in study.participants.values()
            if event.question in participant.entries
            and (value := study.ledger.value(participant.entries[event.question])) is not None
        }
    settle(study, event.question, Ruling("rejected", (MERGED,), event.time_ms))
    if task := study.panel.tasks.get(event.question):
        study.panel.move(task, "passed")
    proposal = study.proposals.get(event.question)
    if isinstance(proposal, QuestionProposed) and proposal.answer is not None:
        return proposal.question, {proposal.actor: proposal.answer}
    return None, {}
