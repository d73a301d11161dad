"""All that a study holds about one participant, for them to take away."""

from datetime import UTC, datetime
from typing import get_args

from msgspec import Struct

from hunchwork_gateway.board import pseudonym
from hunchwork_gateway.participation import Participation
from hunchwork_shared.events import Channel, Status
from hunchwork_shared.examples import Example
from hunchwork_shared.ledger import NO_ENTRY
from hunchwork_shared.questions import Question


class OwnAnswer(Struct, omit_defaults=True):
    """A null value is a skip. `earlier` holds what they had said before, latest first."""

    question: Question | None
    value: float | None
    earlier: list[float | None] = []
    example: str | None = None
    source: str | None = None


class OwnProposal(Struct):
    question: Question | None
    example: Example | None
    answer: float | None
    status: Status
    reasons: list[str]


class OwnData(Struct, kw_only=True):
    study: str
    participant: str
    joined: datetime
    consent_revision: int | None
    outcome: float | None
    fields: dict[str, float] | None
    readings: dict[str, float] | None
    answers: list[OwnAnswer]
    proposals: list[OwnProposal]
    pseudonym: str | None
    reminders: str | None
    contacts: dict[str, str]


def own_data(me: Participation) -> OwnData:
    person, report = me.participant, me.participant.report
    return OwnData(
        study=me.study.id,
        participant=person.id,
        joined=datetime.fromtimestamp(person.joined_ms // 1000, UTC),
        consent_revision=person.consent,
        outcome=report.value if report else None,
        fields=report.fields if report else None,
        readings=report.readings if report else None,
        answers=_answers(me),
        proposals=[
            OwnProposal(
                item if isinstance(item, Question) else None,
                item if isinstance(item, Example) else None,
                getattr(me.study.proposals[item.id], "answer", None),
                ruling.status,
                [reason.text for reason in ruling.reasons],
            )
            for item, ruling in me.proposals()
        ],
        pseudonym=pseudonym(person.id) if me.is_credited else None,
        reminders=me.reminders,
        contacts={channel: text for channel in get_args(Channel) if (text := me.contact(channel))},
    )


def _answers(me: Participation) -> list[OwnAnswer]:
    ledger, answers = me.study.ledger, []
    for name, (task, value) in me.replies().items():
        assignment = me.study.panel.tasks.get(name)
        entry, earlier = assignment.entry if assignment else me.participant.entries[name], []
        while (entry := ledger.earlier(entry)) != NO_ENTRY:
            earlier.append(ledger.value(entry))
        example, source = (
            task.example.description if task.example else None,
            assignment.source if assignment else None,
        )
        answers.append(OwnAnswer(task.question, value, earlier, example, source))
    return answers
