"""Joining a study, and the `/me` routes."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from hunchwork_gateway.api.wire import STUDY, bearer, body, documented, reply
from hunchwork_gateway.participation import Membership, OwnPrediction, Participation, Task, join
from hunchwork_gateway.web import address_of, gateway_of
from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Ruling, Status

router = APIRouter(prefix=STUDY, tags=["participant"])


class Joining(Struct, forbid_unknown_fields=True):
    consent: bool
    simulated: bool = False


class OutcomeReport(Struct, forbid_unknown_fields=True):
    """Exactly one of the three."""

    value: float | bool | None = None
    fields: Annotated[dict[str, float], Meta(max_length=20)] | None = None
    readings: Annotated[dict[str, float | None], Meta(max_length=400)] | None = None


class Answer(Struct, forbid_unknown_fields=True):
    """A null value skips the question."""

    task: str
    value: float | bool | str | None


class Proposal(Question, frozen=True, kw_only=True):
    answer: float | bool | str


class Next(Struct):
    task: Task | None


class AfterAnswer(Struct):
    next: Task | None
    prediction: OwnPrediction | None


class Fate(Struct):
    id: str
    status: Status
    reasons: list[str]

    @classmethod
    def of(cls, proposal_id: str, ruling: Ruling) -> "Fate":
        return cls(proposal_id, ruling.status, [reason.text for reason in ruling.reasons])


class Me(Struct):
    participant: str
    outcome: float | None
    fields: dict[str, float] | None
    readings: dict[str, float] | None
    answers: dict[str, float | str]
    skipped: list[str]
    proposals: list[Fate]
    prediction: OwnPrediction | None


async def _writer(request: Request, study: str) -> Participation:
    return await Participation.of(gateway_of(request), study, bearer(request))


async def _reader(request: Request, study: str) -> Participation:
    me = await _writer(request, study)
    await me.refresh()
    return me


# First, because routes are tried in order and this one carries the load.
@router.post("/me/answers", openapi_extra=documented(AfterAnswer, Answer))
async def answer(request: Request, study: str) -> Response:
    """Answer or skip a task. Sending the same again counts once."""
    me = await _writer(request, study)
    given = await body(request, Answer)
    await me.reply(given.task, given.value)
    return reply(AfterAnswer(me.next_task(), me.prediction()))


@router.post("/participants", openapi_extra=documented(Membership, Joining, signed_in=False))
async def join_study(request: Request, study: str) -> Response:
    """Join. The token is shown only here."""
    gateway = gateway_of(request)
    joined, joining = await gateway.study(study), await body(request, Joining)
    if not joining.consent:
        raise Invalid("Joining needs your consent.")
    return reply(await join(gateway, joined, address_of(request), "api", joining.simulated))


@router.put("/me/outcome", openapi_extra=documented(Me, OutcomeReport))
async def report_outcome(request: Request, study: str) -> Response:
    """Give or correct your outcome. Readings are added to those already given; null removes one."""
    me = await _writer(request, study)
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
    return reply(Next((await _reader(request, study)).next_task()))


@router.get("/me/tasks/{question}", openapi_extra=documented(Next))
async def fresh_task(request: Request, study: str, question: str) -> Response:
    """A fresh task for one question, with which to change an answer."""
    return reply(Next((await _reader(request, study)).task_for(question)))


@router.post("/me/proposals", openapi_extra=documented(Fate, Proposal))
async def propose(request: Request, study: str) -> Response:
    """Propose a question, with your own answer."""
    me = await _writer(request, study)
    proposal = await body(request, Proposal)
    draft = Question(**{name: getattr(proposal, name) for name in Question.__struct_fields__})
    proposal_id = await me.propose(draft, proposal.answer)
    return reply(Fate.of(proposal_id, me.ruling(proposal_id)))


@router.get("/me/proposals/{proposal}", openapi_extra=documented(Fate))
async def proposal_fate(request: Request, study: str, proposal: str) -> Response:
    return reply(Fate.of(proposal, (await _reader(request, study)).ruling(proposal)))


@router.get("/me", openapi_extra=documented(Me))
async def own_data(request: Request, study: str) -> Response:
    return reply(_me(await _reader(request, study)))


def _me(me: Participation) -> Me:
    answers, report = me.study.answers(me.participant), me.report

    def as_given(question_id: str, value: float) -> float | str:
        question = me.study.columns[question_id].question
        if question.options:
            return question.options[int(value) - 1]
        return int(value) if value.is_integer() else value

    return Me(
        participant=me.participant.id,
        outcome=me.outcome,
        fields=report.fields if report else None,
        readings=report.readings if report else None,
        answers={question_id: as_given(question_id, value) for question_id, value in answers.items()},
        skipped=[question_id for question_id in me.participant.entries if question_id not in answers],
        proposals=[Fate.of(question.id, ruling) for question, ruling in me.proposals()],
        prediction=me.prediction(),
    )
