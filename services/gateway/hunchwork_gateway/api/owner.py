"""The owner's routes. The token is the one in the login link."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from hunchwork_gateway.api.wire import STUDY, bearer, body, documented, reply
from hunchwork_gateway.ownership import MAX_REASON_LENGTH, Ownership
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.events import Reason
from hunchwork_shared.questions import Question
from hunchwork_shared.snapshots import Counts

router = APIRouter(prefix=STUDY + "/owner", tags=["owner"])


class Waiting(Struct):
    question: Question
    reasons: tuple[Reason, ...]


class Decision(Struct, forbid_unknown_fields=True):
    accept: bool
    reason: Annotated[str, Meta(max_length=MAX_REASON_LENGTH)] = ""


async def _owner(request: Request, study: str) -> Ownership:
    return await Ownership.of(gateway_of(request), study, bearer(request))


@router.get("/queue", openapi_extra=documented(list[Waiting]))
async def queue(request: Request, study: str) -> Response:
    """The questions that wait for a decision, oldest first."""
    return reply([Waiting(*waiting) for waiting in (await _owner(request, study)).queue()])


@router.put("/queue/{question}", openapi_extra=documented(Decision, Decision))
async def decide(request: Request, study: str, question: str) -> Response:
    """The author sees the reason for a rejection."""
    owner = await _owner(request, study)
    decision = await body(request, Decision)
    await owner.decide(question, decision.accept, decision.reason)
    return reply(decision)


@router.get("/counts", openapi_extra=documented(Counts | None))
async def counts(request: Request, study: str) -> Response:
    """Counts and distributions, or null before the first are published."""
    await _owner(request, study)
    return reply(gateway_of(request).published.get(study, Counts))
