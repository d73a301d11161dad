"""Who decided what, and when: every ruling, edit and exclusion."""

from functools import partial
from typing import Literal

from msgspec import Struct

from hunchwork_gateway.ownership.roles import Ownership
from hunchwork_gateway.paging import Page, page_of
from hunchwork_shared import events
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Study
from hunchwork_shared.study_edits import differing_keys

Action = Literal[
    "created",
    "rules_changed",
    "consent_changed",
    "open",
    "paused",
    "closed",
    "question_added",
    "question_edited",
    "question_retired",
    "example_removed",
    "held",
    "accepted",
    "accepted_with_fixes",
    "rejected",
    "merged",
    "found_dominant",
    "dominant_kept",
    "dominant_retired",
    "excluded",
    "included",
    "erased",
]


class Entry(Struct):
    time_ms: int
    actor: str
    action: Action
    # The question, example or participants that it was about.
    subject: str = ""
    # The reasons given, the keys that changed, the wording as proposed, or the question merged into.
    details: list[str] = []


def page(owner: Ownership, number: int = 1) -> Page[Entry]:
    """The newest first."""
    study = owner.study
    return page_of(range(len(study.audit))[::-1], number).map(partial(_entry, study))


def latest(owner: Ownership, count: int) -> list[Entry]:
    return [_entry(owner.study, at) for at in range(len(owner.study.audit))[::-1][:count]]


def _entry(study: Study, at: int) -> Entry:
    event = study.audit[at]
    told = _edit(study, at) or _ruling(study, event) or _removal(study, event)
    return Entry(event.time_ms, event.actor, *told)


Told = tuple[Action, str, list[str]]


def _edit(study: Study, at: int) -> Told | None:
    earlier = (study.audit[before] for before in range(at - 1, -1, -1))
    match event := study.audit[at]:
        case events.StudyDefined(revision=0):
            return "created", event.rules.title, []
        case events.StudyDefined():
            rules = next(each.rules for each in earlier if isinstance(each, events.StudyDefined))
            keys = differing_keys(rules, event.rules)
            return "consent_changed" if "consent" in keys else "rules_changed", "", keys
        case events.QuestionDefined(revision=0):
            return "question_added", event.question.text, []
        case events.QuestionDefined(question=question):
            defining = (events.QuestionDefined, events.ProposalAccepted)
            was = next(
                e.question for e in earlier if isinstance(e, defining) and e.question.id == question.id
            )
            if question.retired and not was.retired:
                return "question_retired", question.text, []
            changes = [
                f"{key}: {_shown(getattr(was, key))} → {_shown(getattr(question, key))}"
                for key in differing_keys(was, question)
            ]
            return "question_edited", question.text, changes
        case events.StatusSet():
            return event.status, "", []
    return None


def _ruling(study: Study, event: events.Event) -> Told | None:
    match event:
        case events.ProposalHeld() | events.ProposalRejected():
            reasons = [each.text for each in event.reasons]
            is_held = isinstance(event, events.ProposalHeld)
            return "held" if is_held else "rejected", _text(study, event.proposal), reasons
        case events.ProposalAccepted(question=item) | events.ExampleAccepted(example=item):
            proposal = study.proposals.get(item.id)
            if proposal and proposal.item != item:
                return "accepted_with_fixes", wording(item), [wording(proposal.item)]
            return "accepted", wording(item), []
        case events.QuestionMerged():
            return "merged", _text(study, event.question), [_text(study, event.into)]
        case events.DominanceFlagged():
            return "found_dominant", _text(study, event.question), []
        case events.DominanceReviewed():
            return "dominant_kept" if event.approved else "dominant_retired", _text(study, event.question), []
    return None


def _removal(study: Study, event: events.Event) -> Told:
    if isinstance(event, events.ParticipantsExcluded):
        return "excluded" if event.excluded else "included", ", ".join(event.participants), []
    if isinstance(event, events.ExampleRetired):
        return "example_removed", _text(study, event.example), []
    assert isinstance(event, events.ParticipantErased)
    return "erased", event.participant, []


def _text(study: Study, item_id: str) -> str:
    """Empty for a proposal that went with its author's erasure."""
    if column := study.columns.get(item_id):
        return column.question.text
    if row := study.panel.rows.get(item_id):
        return row.example.description
    proposal = study.proposals.get(item_id)
    return wording(proposal.item) if proposal else ""


def wording(item: Question | Example) -> str:
    return item.text if isinstance(item, Question) else item.description


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return " / ".join(value) if isinstance(value, tuple) else "–" if value is None else str(value)
