"""The owner's routes. The token is the one in the login link."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from hunchwork_gateway.api.wire import STUDY, bearer, body, documented, reply
from hunchwork_gateway.ownership import MAX_REASON_LENGTH, Ownership
from hunchwork_gateway.panel_table import TableRow, table_of
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.events import Reason
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Result
from hunchwork_shared.snapshots import Counts

router = APIRouter(prefix=STUDY + "/owner", tags=["owner"])


class Waiting(Struct):
    """A question, or in a panel perhaps an example."""

    id: str
    question: Question | None
    example: Example | None
    reasons: tuple[Reason, ...]


class Inviting(Struct, forbid_unknown_fields=True):
    count: int = 1


class Invitations(Struct):
    invitations: list[str]


class Decision(Struct, forbid_unknown_fields=True):
    accept: bool
    reason: Annotated[str, Meta(max_length=MAX_REASON_LENGTH)] = ""


async def _owner(request: Request, study: str) -> Ownership:
    return await Ownership.of(gateway_of(request), study, bearer(request))


@router.get("/queue", openapi_extra=documented(list[Waiting]))
async def queue(request: Request, study: str) -> Response:
    """The proposals that wait for a decision, oldest first."""
    return reply(
        [
            Waiting(item.id, item, None, reasons)
            if isinstance(item, Question)
            else Waiting(item.id, None, item, reasons)
            for item, reasons in (await _owner(request, study)).queue()
        ]
    )


@router.put("/queue/{proposal}", openapi_extra=documented(Decision, Decision))
async def decide(request: Request, study: str, proposal: str) -> Response:
    """The author sees the reason for a rejection."""
    owner = await _owner(request, study)
    decision = await body(request, Decision)
    await owner.decide(proposal, decision.accept, decision.reason)
    return reply(decision)


@router.get("/counts", openapi_extra=documented(Counts | None))
async def counts(request: Request, study: str) -> Response:
    """Counts and distributions, or null before the first are published."""
    await _owner(request, study)
    return reply(gateway_of(request).published.get(study, Counts))


@router.post("/invitations", openapi_extra=documented(Invitations, Inviting))
async def invite(request: Request, study: str) -> Response:
    """One for each person. They are shown only here."""
    owner = await _owner(request, study)
    return reply(Invitations(await owner.invite((await body(request, Inviting)).count)))


@router.get("/table", openapi_extra=documented(list[TableRow]))
async def running_table(request: Request, study: str) -> Response:
    return reply(table_of(gateway_of(request), (await _owner(request, study)).study))


@router.get("/model", openapi_extra=documented(Result))
async def current_model(request: Request, study: str) -> Response:
    """The result from all the data so far. A survey's public one lags behind it."""
    return reply(gateway_of(request).result((await _owner(request, study)).study, for_owner=True))
