"""The fold: the one place that decides which events count, and what they change.

Each type of event has two functions. `admits` returns True if the event would count, returns False
if it repeats one that did, and otherwise raises the reason. `apply` changes the state. A writer asks
`admits` before it appends, and again once its event is folded, so it cannot disagree with a replay.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from hunchwork_shared import events
from hunchwork_shared.codec import NewerFormat, decode
from hunchwork_shared.errors import Halted, HunchworkError, NotFound
from hunchwork_shared.events import DEPLOYMENT, FORMAT, Event, StudyDefined, StudyDeleted
from hunchwork_shared.fold import (
    answers,
    definitions,
    examples,
    fits,
    members,
    merging,
    proposals,
    removal,
    tasks,
)
from hunchwork_shared.study import Study, Tally

TALLY_EVERY_MS = 10_000


@dataclass(frozen=True, slots=True)
class Handler:
    admits: Callable[[Any, Any], bool]
    apply: Callable[[Any, Any], None]
    is_model_input: bool = False
    is_audited: bool = False


HANDLERS: dict[type[Event], Handler] = {
    events.StudyDefined: Handler(
        definitions.admits_rules, definitions.set_rules, is_model_input=True, is_audited=True
    ),
    events.QuestionDefined: Handler(
        definitions.admits_question, definitions.set_question, is_model_input=True, is_audited=True
    ),
    events.CredentialIssued: Handler(members.admits_credential, members.add_credential),
    events.CredentialRevoked: Handler(members.admits_revocation, members.revoke),
    events.ParticipantJoined: Handler(members.admits_participant, members.add_participant),
    events.OutcomeReported: Handler(answers.admits_outcome, answers.set_outcome, is_model_input=True),
    events.AnswerGiven: Handler(answers.admits_reply, answers.add_answer, is_model_input=True),
    events.QuestionSkipped: Handler(answers.admits_reply, answers.add_skip, is_model_input=True),
    events.ValueRefused: Handler(answers.admits_refusal, answers.add_refusal),
    events.QuestionProposed: Handler(proposals.admits_question, proposals.add_proposal),
    events.ProposalHeld: Handler(proposals.admits_hold, proposals.hold, is_audited=True),
    events.ProposalAccepted: Handler(
        proposals.admits_acceptance, proposals.accept_question, is_model_input=True, is_audited=True
    ),
    events.ProposalRejected: Handler(proposals.admits_rejection, proposals.reject, is_audited=True),
    events.DominanceFlagged: Handler(fits.admits_flag, fits.flag, is_model_input=True, is_audited=True),
    events.DominanceReviewed: Handler(fits.admits_review, fits.review, is_model_input=True, is_audited=True),
    events.ModelFitted: Handler(fits.admits_fit, fits.add_fit),
    events.ExampleDefined: Handler(examples.admits_example, examples.set_example, is_model_input=True),
    events.ExampleProposed: Handler(proposals.admits_example, proposals.add_proposal),
    events.ExampleAccepted: Handler(proposals.admits_acceptance, proposals.accept_example, is_audited=True),
    events.TaskAssigned: Handler(tasks.admits_assignment, tasks.assign),
    events.TaskAnswered: Handler(tasks.admits_reply, tasks.reply, is_model_input=True),
    events.TaskExpired: Handler(tasks.admits_expiry, tasks.expire),
    events.ParticipantReturned: Handler(tasks.admits_return, tasks.come_back),
    events.LabelAgreed: Handler(examples.admits_count, examples.agree, is_model_input=True),
    events.RoundDiscarded: Handler(examples.admits_count, examples.discard),
    events.ExampleRetired: Handler(
        examples.admits_retirement, examples.retire, is_model_input=True, is_audited=True
    ),
    events.QuestionUnanswerable: Handler(examples.admits_giving_up, examples.give_up),
    events.StudyFinished: Handler(examples.admits_ending, examples.finish),
    events.StudyFileServed: Handler(definitions.admits_file, definitions.note_file),
    events.RestoreStarted: Handler(definitions.admits_restore, definitions.note_restore),
    events.RestoreFinished: Handler(definitions.admits_restore, definitions.note_restore),
    events.StatusSet: Handler(definitions.admits_status, definitions.set_status, is_audited=True),
    events.ConsentRenewed: Handler(members.admits_consent, members.renew_consent),
    events.PreferencesSet: Handler(members.admits_preferences, members.set_preferences),
    events.ContactGiven: Handler(members.admits_contact, members.set_contact),
    events.ChatStateSaved: Handler(members.admits_chat_state, members.save_chat_state),
    events.ReminderClaimed: Handler(members.admits_reminder, members.claim_reminder),
    events.QuestionMerged: Handler(merging.admits_merge, merging.merge, is_model_input=True, is_audited=True),
    events.ParticipantsExcluded: Handler(
        removal.admits_exclusion, removal.exclude, is_model_input=True, is_audited=True
    ),
    events.ParticipantErased: Handler(
        removal.admits_erasure, removal.erase, is_model_input=True, is_audited=True
    ),
    events.ErasureCompleted: Handler(removal.admits_completion, removal.complete),
}


@dataclass
class Studies:
    """All that the records folded so far amount to."""

    running: dict[str, Study] = field(default_factory=dict)
    # The format of the event that halted each study: a newer one, or this one if folding it failed.
    halted: dict[str, int] = field(default_factory=dict)
    # For each deleted study, whether its bytes have been removed from the log yet.
    deleted: dict[str, bool] = field(default_factory=dict)
    # The administrators' credentials, by digest.
    credentials: dict[str, events.CredentialIssued | None] = field(default_factory=dict)
    undecodable: int = 0

    def get(self, study_id: str) -> Study:
        if study := self.running.get(study_id):
            if study.is_restoring:
                raise Halted(
                    f"The study '{study_id}' is being imported. If that was cut off, import the backup again."
                )
            return study
        if self.halted.get(study_id) == FORMAT:
            raise Halted(
                f"The study '{study_id}' is halted by a fault in Hunchwork, which the server's log "
                "describes. Its data is safe."
            )
        if newer := self.halted.get(study_id):
            raise Halted(
                f"The study '{study_id}' holds events of format {newer}, and this version of Hunchwork "
                f"reads up to format {FORMAT}. Upgrade Hunchwork to open it."
            )
        if study_id in self.deleted:
            raise NotFound(f"The study '{study_id}' has been deleted, and its id cannot be used again.")
        raise NotFound(f"There is no study '{study_id}'.")

    def admits(self, event: Event) -> bool:
        if isinstance(event, StudyDeleted):
            return event.study not in self.deleted
        if isinstance(event, events.ErasureCompleted) and event.study in self.deleted:
            return event.participant is None and not self.deleted[event.study]
        return self._creates_study(event) or HANDLERS[type(event)].admits(self._subject(event), event)

    def fold(self, event: Event, position: int) -> bool:
        """Apply the event if it counts, and say whether it did."""
        study = self.running.get(event.study)
        if study is None or type(event) is StudyDeleted:
            return self._fold_beyond_a_study(event, position)
        handler = HANDLERS[type(event)]
        try:
            if not handler.admits(study, event):
                return False
        except HunchworkError:
            if event.actor in study.erased:
                study.erased[event.actor] = False  # it was on its way when they were erased
            return False
        if event.time_ms >= study.next_tally_ms:
            study.tallies.append(Tally(event.time_ms, study.rows, len(study.columns), len(study.ledger.rows)))
            study.next_tally_ms = event.time_ms + TALLY_EVERY_MS
        handler.apply(study, event)
        study.position = position
        if handler.is_model_input:
            study.input_position, study.last_input = position, event.id
            if event.time_ms > study.input_ms:
                study.input_ms = event.time_ms
        if handler.is_audited:
            study.audit.append(event)
        return True

    def _fold_beyond_a_study(self, event: Event, position: int) -> bool:
        try:
            if not self.admits(event):
                return False
        except HunchworkError:
            if event.study in self.deleted:
                self.deleted[event.study] = False
            return False
        if isinstance(event, StudyDeleted):
            self.running.pop(event.study, None)
            self.deleted[event.study] = False
        elif isinstance(event, events.ErasureCompleted):
            self.deleted[event.study] = True
        elif isinstance(event, StudyDefined):
            self.running[event.study] = Study(
                event.study, event.rules, position=position, input_position=position, last_input=event.id
            )
            self.running[event.study].input_ms = event.time_ms
            self.running[event.study].audit.append(event)
        else:
            HANDLERS[type(event)].apply(self, event)
        return True

    def _subject(self, event: Event) -> "Study | Studies":
        is_credential = isinstance(event, events.CredentialIssued | events.CredentialRevoked)
        return self if is_credential and event.study == DEPLOYMENT else self.get(event.study)

    def fold_record(self, record: bytes, position: int) -> None:
        event = decode(record)
        if isinstance(event, Event):
            self.fold(event, position)
        elif isinstance(event, NewerFormat):
            self.halt(event)
        else:
            self.undecodable += 1

    def halt(self, event: Event | NewerFormat) -> None:
        self.running.pop(event.study, None)
        self.halted[event.study] = event.format

    def _creates_study(self, event: Event) -> bool:
        return (
            isinstance(event, StudyDefined)
            and event.revision == 0
            and event.study not in self.running
            and event.study not in self.halted
            and event.study not in self.deleted
            and event.study != DEPLOYMENT
        )
