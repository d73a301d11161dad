"""Joining a study, and the `/me` routes."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from hunchwork_gateway.api.wire import STUDY, bearer, body, documented, reply
from hunchwork_gateway.participation import Participation, completion_code, in_panel, in_survey, take_part
from hunchwork_gateway.participation.common import MAX_CONTACT_LENGTH
from hunchwork_gateway.participation.joining import join
from hunchwork_gateway.participation.survey import SurveyParticipation
from hunchwork_gateway.replies import AfterAnswer, Fate, Me, Membership, Next, Task
from hunchwork_gateway.web import PlainRoute, address_of, gateway_of, refuse_other_sites
from hunchwork_shared.errors import Invalid
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Label, Question
from hunchwork_shared.study import Ruling

router = APIRouter(prefix=STUDY, tags=["participant"])
busiest = APIRouter(prefix=STUDY, tags=["participant"], route_class=PlainRoute)


class Joining(Struct, forbid_unknown_fields=True):
    consent: bool
    invitation: str | None = None
    # Your answers to the study's `eligibility` questions, in their order.
    eligibility: Annotated[list[bool], Meta(max_length=20)] = []
    recruitment_id: Annotated[str, Meta(max_length=MAX_CONTACT_LENGTH)] | None = None
    # The model's name, if you are an AI agent.
    agent: Label | None = None
    simulated: bool = False


# A field's id or a period. A refused report is stored, so its keys must be short.
Key = Annotated[str, Meta(max_length=32)]


class OutcomeReport(Struct, forbid_unknown_fields=True):
    """Exactly one of the three."""

    value: float | bool | None = None
    fields: Annotated[dict[Key, float], Meta(max_length=20)] | None = None
    readings: Annotated[dict[Key, float | None], Meta(max_length=400)] | None = None


class Answer(Struct, forbid_unknown_fields=True):
    """A null value skips the question, says "don't know", or declines a request."""

    task: str
    value: float | bool | str | None
    source: str | None = None


class Proposal(Question, frozen=True, kw_only=True):
    """With your own `answer` in a survey. In a panel, for a `task`, by default one that you hold."""

    answer: float | bool | str | None = None
    task: str | None = None


class ExampleProposal(Example, frozen=True, kw_only=True):
    task: str | None = None


async def writer(request: Request, study: str) -> Participation:
    return await take_part(gateway_of(request), study, bearer(request))


async def reader(request: Request, study: str) -> Participation:
    me = await writer(request, study)
    await me.refresh()
    return me


@busiest.post("/me/answers", openapi_extra=documented(AfterAnswer, Answer))
async def answer(request: Request, study: str) -> Response:
    """Answer or skip a task. Sending the same again counts once."""
    me = await writer(request, study)
    given = await body(request, Answer)
    await me.reply(given.task, given.value, given.source)
    return reply(AfterAnswer(me.next_task(), me.prediction()))


@router.post("/participants", openapi_extra=documented(Membership, Joining, signed_in=False))
async def join_study(request: Request, study: str) -> Response:
    """Join. The token is shown only here."""
    refuse_other_sites(request)
    gateway = gateway_of(request)
    joined, joining = await gateway.study(study), await body(request, Joining)
    if not joining.consent:
        raise Invalid("Joining needs your consent.")
    address = address_of(request)
    return reply(
        await join(
            gateway,
            joined,
            address,
            "api",
            invitation=joining.invitation,
            eligibility=joining.eligibility,
            recruitment_id=joining.recruitment_id,
            agent=joining.agent,
            simulated=joining.simulated,
        )
    )


@router.put("/me/outcome", openapi_extra=documented(Me, OutcomeReport))
async def report_outcome(request: Request, study: str) -> Response:
    """Give or correct your outcome. Readings are added to those already given; null removes one."""
    me = in_survey(await writer(request, study))
    match await body(request, OutcomeReport):
        case OutcomeReport(float() | bool() as value, None, None):
            await me.report_value(float(value))
        case OutcomeReport(None, dict() as fields, None):
            await me.report_fields(fields)
        case OutcomeReport(None, None, dict() as readings):
            await me.report_readings(readings)
        case _:
            raise Invalid("Give exactly one of `value`, `fields` and `readings`.")
    return reply(_me(me))


@router.get("/me/next", openapi_extra=documented(Next))
async def next_task(request: Request, study: str) -> Response:
    me = await reader(request, study)
    return reply(Next(me.next_task(), gateway_of(request).progress(me.study)))


@router.get("/me/tasks/{name}", openapi_extra=documented(Next))
async def fresh_task(request: Request, study: str, name: str) -> Response:
    """A fresh task with which to change an answer, given its key in `GET /me`."""
    return reply(Next((await reader(request, study)).task_for(name)))


@router.post("/me/proposals", openapi_extra=documented(Fate, Proposal))
async def propose(request: Request, study: str) -> Response:
    """Propose a question."""
    me = await writer(request, study)
    proposal = await body(request, Proposal)
    draft = Question(**{name: getattr(proposal, name) for name in Question.__struct_fields__})
    proposal_id = await me.propose(draft, proposal.answer, proposal.task)
    return reply(_fate(proposal_id, me.ruling(proposal_id)))


@router.post("/me/examples", openapi_extra=documented(Fate, ExampleProposal))
async def propose_example(request: Request, study: str) -> Response:
    """Propose an example to a panel, with the evidence for its label and a source."""
    me = in_panel(await writer(request, study))
    proposal = await body(request, ExampleProposal)
    draft = Example(description=proposal.description, evidence=proposal.evidence, source=proposal.source)
    proposal_id = await me.propose_example(draft, proposal.task)
    return reply(_fate(proposal_id, me.ruling(proposal_id)))


@router.get("/me/proposals/{proposal}", openapi_extra=documented(Fate))
async def proposal_fate(request: Request, study: str, proposal: str) -> Response:
    return reply(_fate(proposal, (await reader(request, study)).ruling(proposal)))


@router.get("/me", openapi_extra=documented(Me))
async def own_data(request: Request, study: str) -> Response:
    return reply(_me(await reader(request, study)))


def _me(me: Participation) -> Me:
    replies = me.replies()
    report = me.report if isinstance(me, SurveyParticipation) else None
    return Me(
        participant=me.participant.id,
        outcome=report.value if report else None,
        fields=report.fields if report else None,
        readings=report.readings if report else None,
        answers={
            name: _as_given(task, value) for name, (task, value) in replies.items() if value is not None
        },
        skipped=[name for name, (_, value) in replies.items() if value is None],
        proposals=[_fate(item.id, ruling) for item, ruling in me.proposals()],
        prediction=me.prediction(),
        owes_consent=me.study.owes_consent(me.participant),
        completion_code=completion_code(me),
    )


def _as_given(task: Task, value: float) -> float | str:
    if task.question and task.question.options:
        return task.question.options[int(value) - 1]
    return int(value) if value.is_integer() else value


def _fate(proposal_id: str, ruling: Ruling) -> Fate:
    return Fate(proposal_id, ruling.status, [reason.text for reason in ruling.reasons])
