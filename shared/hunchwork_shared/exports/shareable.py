"""The log with all that could identify someone taken out. It folds to the same matrix and the same model.

Only the events that counted are kept, so taking one out cannot make a refused one count.
"""

import math
import re
from array import array
from collections.abc import Iterator

from msgspec.structs import replace

from hunchwork_shared import events
from hunchwork_shared.events import MODERATOR, Event, Reason
from hunchwork_shared.examples import Example
from hunchwork_shared.history import History
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Study

DAY_MS = 86_400_000
WITHHELD = "(withheld)"
# Types that are neither here nor in `_Censor._shown` are left out.
_HARMLESS = {
    *(events.QuestionDefined, events.QuestionMerged, events.QuestionUnanswerable, events.StatusSet),
    *(events.ParticipantJoined, events.ConsentRenewed, events.ParticipantReturned),
    *(events.OutcomeReported, events.AnswerGiven, events.QuestionSkipped, events.ValueRefused),
    *(events.ProposalAccepted, events.ExampleAccepted, events.DominanceFlagged, events.DominanceReviewed),
    *(events.ExampleDefined, events.ExampleRetired, events.TaskAnswered, events.TaskExpired),
    *(events.LabelAgreed, events.RoundDiscarded, events.StudyFinished),
}


class _Censor:
    """It first notes every event that counts, since what a proposal may show depends on its fate."""

    def __init__(self, history: History) -> None:
        self._aliases = {name: f"erased-{number}" for number, name in enumerate(history.erased, 1)}
        self._public: dict[str, Question | Example] = {}
        self._entries = 0
        self._counted = array("q")

    def note(self, study: Study, event: Event) -> None:
        self._counted.append(study.position)
        entries_before, self._entries = self._entries, len(study.ledger.rows)
        match event:
            case events.ProposalAccepted():
                self._public[event.question.id] = event.question
            case events.ExampleAccepted():
                self._public[event.example.id] = event.example
            case events.QuestionMerged() if self._entries > entries_before:
                # The author's answer moved over, as it only does between questions of the same shape.
                shape = replace(study.columns[event.into].question, id=event.question, text=WITHHELD)
                self._public.setdefault(event.question, shape)

    def censored(self, history: History) -> Iterator[Event]:
        counted = iter(self._counted)
        due = 0.0
        for position, event in history.events():
            while due < position:  # an erasure may have removed records since they were counted
                due = next(counted, math.inf)
            if due == position and (shown := self._shown(event)):
                actor = MODERATOR + WITHHELD if shown.actor.startswith(MODERATOR) else shown.actor
                yield replace(shown, time_ms=_day_of(shown.time_ms), actor=actor)

    def _shown(self, event: Event) -> Event | None:
        if type(event) in _HARMLESS:
            return event
        match event:
            case events.StudyDefined():
                # The code that a recruitment platform pays for.
                return replace(event, rules=replace(event.rules, recruitment=None))
            case events.QuestionProposed():
                return self._question(event)
            case events.ExampleProposed():
                return self._example(event)
            case events.ProposalHeld() | events.ProposalRejected():
                return replace(event, reasons=tuple(Reason(each.rule, WITHHELD) for each in event.reasons))
            case events.TaskAssigned():
                return replace(event, expires_ms=_day_of(event.expires_ms))
            case events.ParticipantsExcluded() | events.ParticipantErased() | events.ModelFitted():
                return self._without_erased_ids(event)
        return None

    def _question(self, event: events.QuestionProposed) -> Event | None:
        public = self._public.get(event.question.id)
        if isinstance(public, Question):
            return replace(event, question=replace(public, core=False, retired=False))
        if event.answer is not None:
            return None
        # In a panel a proposal completes a task, and so frees its author for the next.
        return replace(event, question=Question(id=event.question.id, text=WITHHELD, type="number"))

    def _example(self, event: events.ExampleProposed) -> Event:
        public = self._public.get(event.example.id)
        if not (isinstance(public, Example) and public.evidence.strip() and public.source.strip()):
            public = Example(id=event.example.id, description=WITHHELD, evidence=WITHHELD, source=WITHHELD)
        return replace(event, example=public)

    def _without_erased_ids(
        self, event: events.ParticipantsExcluded | events.ParticipantErased | events.ModelFitted
    ) -> Event:
        """That someone was erased stays on record, to explain results that can no longer be recomputed."""
        alias = self._with_aliases
        if isinstance(event, events.ParticipantsExcluded):
            return replace(event, participants=tuple(map(alias, event.participants)))
        if isinstance(event, events.ParticipantErased):
            return replace(event, id=alias(event.id), participant=alias(event.participant))
        pruned = tuple((kind, alias(name) if kind == "participant" else name) for kind, name in event.pruned)
        return replace(event, id=alias(event.id), last_input=alias(event.last_input), pruned=pruned)

    def _with_aliases(self, text: str) -> str:
        return re.sub(r"[^:.]+", lambda part: self._aliases.get(part[0], part[0]), text)


def shareable_log(history: History) -> tuple[Study, Iterator[Event]]:
    censor = _Censor(history)
    return history.fold(on_counted=censor.note), censor.censored(history)


def _day_of(time_ms: int) -> int:
    return time_ms - time_ms % DAY_MS
