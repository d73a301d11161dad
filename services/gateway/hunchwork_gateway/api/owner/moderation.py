"""The queue, which moderators share with the owner, and the audit of it."""

from fastapi import Request, Response
from msgspec import Struct

from hunchwork_gateway.api.owner.signing_in import as_moderator, as_owner, owner_router
from hunchwork_gateway.api.wire import body, documented, reply
from hunchwork_gateway.ownership import audit
from hunchwork_gateway.ownership.roles import Fixes
from hunchwork_gateway.paging import Page, page_number
from hunchwork_gateway.replies import Waiting
from hunchwork_shared.questions import Question

router = owner_router()


class Decision(Struct, forbid_unknown_fields=True, omit_defaults=True):
    accept: bool
    reason: str = ""
    fixes: Fixes | None = None


class Merging(Struct, forbid_unknown_fields=True):
    question: str
    into: str


@router.get("/queue", openapi_extra=documented(list[Waiting]))
async def queue(request: Request, study: str) -> Response:
    """What waits for a decision: dominant questions, then proposals, the oldest first."""
    return reply(
        [
            Waiting(item.id, item, None, reasons)
            if isinstance(item, Question)
            else Waiting(item.id, None, item, reasons)
            for item, reasons in (await as_moderator(request, study)).queue()
        ]
    )


@router.put("/queue/{proposal}", openapi_extra=documented(Decision, Decision))
async def decide(request: Request, study: str, proposal: str) -> Response:
    """The author sees the reason for a rejection. `fixes` apply to what is accepted."""
    moderator, decision = await as_moderator(request, study), await body(request, Decision)
    await moderator.decide(proposal, decision.accept, decision.reason, decision.fixes)
    return reply(decision)


@router.post("/merges", openapi_extra=documented(Merging, Merging))
async def merge(request: Request, study: str) -> Response:
    """Reject a proposal, or retire a question, in favour of the one that it repeats."""
    moderator, merging = await as_moderator(request, study), await body(request, Merging)
    await moderator.merge(merging.question, merging.into)
    return reply(merging)


@router.get("/audit", openapi_extra=documented(Page[audit.Entry]))
async def audited(request: Request, study: str) -> Response:
    """Every ruling, edit and exclusion, the newest first. Takes `?page=`."""
    return reply(audit.page(await as_owner(request, study), page_number(request.query_params)))
