"""The fold: the one place that decides which events count, and what they change.

Each type of event has two functions. `admits` returns True if the event would count, returns False
if it repeats one that did, and otherwise raises the reason. `apply` changes the state. A writer asks
`admits` before it appends, and again once its event is folded, so it cannot disagree with a replay.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hunchwork_shared import events
from hunchwork_shared.codec import NewerFormat, decode
from hunchwork_shared.errors import Halted, HunchworkError, NotFound
from hunchwork_shared.events import FORMAT, Event, StudyDefined
from hunchwork_shared.fold import answers, definitions, examples, fits, members, proposals, tasks
from hunchwork_shared.study import Study


class Handler(NamedTuple):
    admits: Callable[[Study, Any], bool]
    apply: Callable[[Study, Any], None]
    is_model_input: bool = False


HANDLERS: dict[type[Event], Handler] = {
    events.StudyDefined: Handler(definitions.admits_rules, definitions.set_rules, True),
    events.QuestionDefined: Handler(definitions.admits_question, definitions.set_question, True),
    events.CredentialIssued: Handler(members.admits_credential, members.add_credential),
    events.CredentialRevoked: Handler(members.admits_revocation, members.revoke),
    events.ParticipantJoined: Handler(members.admits_participant, members.add_participant),
    events.OutcomeReported: Handler(answers.admits_outcome, answers.set_outcome, True),
    events.AnswerGiven: Handler(answers.admits_answer, answers.add_answer, True),
    events.QuestionSkipped: Handler(answers.admits_skip, answers.add_skip, True),
    events.ValueRefused: Handler(answers.admits_refusal, answers.add_refusal),
    events.QuestionProposed: Handler(proposals.admits_question, proposals.add_proposal),
    events.ProposalHeld: Handler(proposals.admits_hold, proposals.hold),
    events.ProposalAccepted: Handler(proposals.admits_acceptance, proposals.accept_question, True),
    events.ProposalRejected: Handler(proposals.admits_rejection, proposals.reject),
    events.DominanceFlagged: Handler(fits.admits_flag, fits.flag, True),
    events.DominanceReviewed: Handler(fits.admits_review, fits.review, True),
    events.ModelFitted: Handler(fits.admits_fit, fits.add_fit),
    events.ExampleDefined: Handler(examples.admits_example, examples.set_example, True),
    events.ExampleProposed: Handler(proposals.admits_example, proposals.add_proposal),
    events.ExampleAccepted: Handler(proposals.admits_acceptance, proposals.accept_example),
    events.TaskAssigned: Handler(tasks.admits_assignment, tasks.assign),
    events.TaskAnswered: Handler(tasks.admits_reply, tasks.reply, True),
    events.TaskExpired: Handler(tasks.admits_expiry, tasks.expire),
    events.ParticipantReturned: Handler(tasks.admits_return, tasks.come_back),
    events.LabelAgreed: Handler(examples.admits_count, examples.agree, True),
    events.RoundDiscarded: Handler(examples.admits_count, examples.discard),
    events.ExampleRetired: Handler(examples.admits_retirement, examples.retire, True),
    events.QuestionUnanswerable: Handler(examples.admits_giving_up, examples.give_up),
    events.StudyFinished: Handler(examples.admits_ending, examples.finish),
}


@dataclass
class Studies:
    """All that the records folded so far amount to."""

    running: dict[str, Study] = field(default_factory=dict)
    # The format of the event that halted each study.
    halted: dict[str, int] = field(default_factory=dict)
    undecodable: int = 0

    def get(self, study_id: str) -> Study:
        if study := self.running.get(study_id):
            return study
        if newer := self.halted.get(study_id):
            raise Halted(
                f"The study '{study_id}' holds events of format {newer}, and this version of Hunchwork "
                f"reads up to format {FORMAT}. Upgrade Hunchwork to open it."
            )
        raise NotFound(f"There is no study '{study_id}'.")

    def admits(self, event: Event) -> bool:
        return self._creates_study(event) or HANDLERS[type(event)].admits(self.get(event.study), event)

    def fold(self, event: Event, position: int) -> bool:
        """Apply the event if it counts, and say whether it did."""
        admits, apply, is_model_input = HANDLERS[type(event)]
        if study := self.running.get(event.study):
            try:
                if not admits(study, event):
                    return False
            except HunchworkError:
                return False
            apply(study, event)
        elif isinstance(event, StudyDefined) and self._creates_study(event):
            study = self.running[event.study] = Study(event.study, event.rules)
        else:
            return False
        study.position = position
        if is_model_input:
            study.input_position, study.last_input = position, event.id
        return True

    def fold_record(self, record: bytes, position: int) -> None:
        event = decode(record)
        if isinstance(event, Event):
            self.fold(event, position)
        elif isinstance(event, NewerFormat):
            self.running.pop(event.study, None)
            self.halted[event.study] = event.format
        else:
            self.undecodable += 1

    def _creates_study(self, event: Event) -> bool:
        return (
            isinstance(event, StudyDefined)
            and event.revision == 0
            and event.study not in self.running
            and event.study not in self.halted
        )
