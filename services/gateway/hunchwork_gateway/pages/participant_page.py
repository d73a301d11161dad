"""What the pages of someone who has joined have in common."""

from fastapi import Request, Response

from hunchwork_gateway.pages.browser import set_cookie
from hunchwork_gateway.pages.rendering import page, redirect
from hunchwork_gateway.participation import Participation
from hunchwork_gateway.web import gateway_of

VISITS_COOKIE = "hunchwork_visits"
PAUSE_BETWEEN_VISITS_MS = 30 * 60_000
VISIT_PRECISION_MS = 60_000


def participant_page(
    request: Request, me: Participation, name: str, error: Exception | None = None, **context: object
) -> Response:
    response = page(name, me.study, error, me=me, **context)
    now_ms, seen = gateway_of(request).now_ms(), _visits(request)
    if seen and now_ms - seen[1] < VISIT_PRECISION_MS:
        return response
    return set_cookie(request, response, VISITS_COOKIE, f"{last_visit_ms(request, me)}.{now_ms}")


def _visits(request: Request) -> tuple[int, int] | None:
    try:
        previous_ms, latest_ms = map(int, request.cookies.get(VISITS_COOKIE, "").split("."))
    except ValueError:
        return None
    return previous_ms, latest_ms


def last_visit_ms(request: Request, me: Participation) -> int:
    """When their previous visit ended. Only their browser knows, so the log holds no record of visits."""
    if (seen := _visits(request)) is None:
        return me.participant.joined_ms
    previous_ms, latest_ms = seen
    is_new_visit = gateway_of(request).now_ms() - latest_ms > PAUSE_BETWEEN_VISITS_MS
    return max(latest_ms if is_new_visit else previous_ms, me.participant.joined_ms)


def detour(me: Participation, needs_outcome: bool = True) -> Response | None:
    """The way to whatever must come before they can contribute."""
    study = me.study
    if study.status != "open":
        return redirect(study.id)
    if study.owes_consent(me.participant):
        return redirect(study.id, "/consent")
    return redirect(study.id, "/outcome") if needs_outcome and study.owes_outcome(me.participant) else None


def powers(request: Request, me: Participation) -> dict[str, float]:
    return gateway_of(request).published.view(me.study).powers
