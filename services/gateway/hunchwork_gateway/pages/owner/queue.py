"""The moderation queue: one proposal at a time, beside those that follow it."""

from fastapi import Request, Response

from hunchwork_gateway.language import lookup
from hunchwork_gateway.ownership import Moderator
from hunchwork_gateway.ownership.audit import wording
from hunchwork_gateway.ownership.drafts import checked
from hunchwork_gateway.ownership.roles import MAX_REASON_LENGTH, Fixes
from hunchwork_gateway.pages.browser import read_form
from hunchwork_gateway.pages.owner.forms import Control, Typed, controls, values_of
from hunchwork_gateway.pages.owner.merging import other_options
from hunchwork_gateway.pages.owner.session import back_to, owner_page, owner_router, signed_in_moderator
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question

LISTED = 12
RECENT = 5
LONGEST_USUAL_REASON = 100

router = owner_router()


@router.get("/queue")
async def queue(request: Request, study: str, item: str = "", done: str = "") -> Response:
    return _page(await signed_in_moderator(request, study), item, done=done)


@router.post("/queue/{item}")
async def decide(request: Request, study: str, item: str) -> Response:
    staff, sent = await signed_in_moderator(request, study), await read_form(request)
    try:
        done = await _decide(staff, item, sent)
    except HunchworkError as error:
        return _page(staff, item, error, sent)
    return back_to(staff, "/queue", item=sent.get("next"), done=done)


async def _decide(staff: Moderator, item_id: str, sent: Typed) -> str:
    match sent.get("decision"):
        case "accept":
            proposal = staff.study.proposals.get(item_id)
            form = _fixes_form(proposal.item, sent) if proposal and "fixing" in sent else []
            await staff.decide(item_id, True, fixes=checked(values_of(form), Fixes))
            return "accepted"
        case "reject":
            await staff.decide(item_id, False, " ".join(sent.get(key, "") for key in ("usual", "reason")))
            return "rejected"
        case "merge":
            await staff.merge(item_id, sent.get("into", ""))
            return "merged"
    raise Invalid("Choose to accept, to reject or to merge.")


def _fixes_form(item: Question | Example, sent: Typed | None) -> list[Control]:
    if isinstance(item, Example):
        return controls(Example, item, sent)
    bounds = ("min", "max") if item.type == "number" else ()
    return controls(Question, item, sent, ("text", *bounds, "sensitive"))


def _page(
    staff: Moderator, item_id: str, error: Exception | None = None, sent: Typed | None = None, done: str = ""
) -> Response:
    study, waiting = staff.study, staff.queue()
    accepted = [each.question for each in study.open_columns() if each.origin == "crowd"]
    shared = {"done": done, "recent": accepted[: -RECENT - 1 : -1]}
    if not waiting:
        return owner_page("owner/queue", staff, error, item=None, **shared)
    ids = [each.item.id for each in waiting]
    at = ids.index(item_id) if item_id in ids else 0
    item, reasons = waiting[at]
    # If someone else has decided meanwhile, what was typed belongs to another proposal.
    sent = sent if sent and item.id == item_id else {}
    similar = staff.similar_to(item) if isinstance(item, Question) else []
    start = max(0, min(at - 2, len(ids) - LISTED))
    return owner_page(
        "owner/queue",
        staff,
        error,
        item=item,
        is_question=isinstance(item, Question),
        is_dominant=item.id in study.columns,
        flags=[lookup(reason.text) for reason in reasons],
        similar=similar,
        others=other_options(staff, similar),
        fixes=_fixes_form(item, sent if "fixing" in sent else None),
        sent=sent,
        place=at + 1,
        before=ids[at - 1] if at else None,
        after=ids[at + 1] if at + 1 < len(ids) else None,
        listed=[(each.item.id, wording(each.item), each.reasons) for each in waiting[start : start + LISTED]],
        reason_length=MAX_REASON_LENGTH - LONGEST_USUAL_REASON,
        **shared,
    )
