"""One task at a time, in short batches, and the list of a participant's own answers."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from msgspec.structs import replace

from hunchwork_gateway.language import typed
from hunchwork_gateway.links import STUDY
from hunchwork_gateway.pages.browser import number_in, participant, read_form
from hunchwork_gateway.pages.participant_page import detour, participant_page, powers
from hunchwork_gateway.pages.proposing import proposal_page
from hunchwork_gateway.pages.rendering import redirect
from hunchwork_gateway.paging import page_number, page_of
from hunchwork_gateway.participation import Participation, completion_code
from hunchwork_gateway.participation.feedback import feedback_on, place_of
from hunchwork_gateway.participation.tasks import parse_task
from hunchwork_gateway.replies import Task
from hunchwork_gateway.web import PlainRoute, gateway_of
from hunchwork_shared.errors import HunchworkError, Invalid, Unavailable

BATCH = 8
_COUNTS = {str(count): count for count in range(BATCH + 1)}

router = APIRouter(prefix=STUDY, include_in_schema=False)
busiest = APIRouter(prefix=STUDY, include_in_schema=False, route_class=PlainRoute)


@busiest.get("/answer")
async def task_form(request: Request, study: str) -> Response:
    me, link = await participant(request, study), request.query_params
    if elsewhere := detour(me):
        return elsewhere
    if changing := link.get("change"):
        task, (_asked, value) = me.task_for(changing), me.replies().get(changing, (None, None))
        return _task_page(request, me, task, {"value": typed(value)})
    return _task_page(request, me, me.next_task(), {key: link.get(key, "") for key in ("done", "after")})


@busiest.post("/answer")
async def answer(request: Request, study: str) -> Response:
    me, form = await participant(request, study), await read_form(request)
    task_id = form.get("task", "")
    name, edit = parse_task(task_id)
    try:
        value = None if "skip" in form else number_in(form, "value")
        if value is None and "skip" not in form:
            raise Invalid("Type an answer, or skip this question.")
        await me.reply(task_id, value, form.get("source"))
    except HunchworkError as error:
        return detour(me) or _refusal_page(request, me, form, error)
    return redirect(study, "/answers" if edit else f"/answer?done={_done(form) + 1}&after={name}")


def _refusal_page(request: Request, me: Participation, form: dict[str, str], error: Exception) -> Response:
    try:
        task = me.task_for(parse_task(form["task"])[0])
    except HunchworkError:
        return _task_page(request, me, me.next_task(), {}, error)
    # While the log is unreachable the answer may have landed, so a second try must be the same task.
    retry = replace(task, id=form["task"]) if isinstance(error, Unavailable) else task
    return _task_page(request, me, retry, form, error)


def _done(form: Mapping[str, str]) -> int:
    """How many tasks of this batch are behind them."""
    return _COUNTS.get(form.get("done", ""), 0)


def _task_page(
    request: Request,
    me: Participation,
    task: Task | None,
    form: dict[str, str],
    error: Exception | None = None,
) -> Response:
    if task and task.question is None:
        return proposal_page(request, me, task, {}, error)
    gateway = gateway_of(request)
    return participant_page(
        request,
        me,
        "answer",
        error,
        task=task,
        form=form,
        done=_done(form),
        batch=BATCH,
        feedback=feedback_on(gateway, me, form.get("after", "")),
        progress=gateway.progress(me.study),
        code=completion_code(me),
    )


@router.get("/waiting")
async def is_still_waiting(request: Request, study: str) -> Response:
    """Asked by the waiting page's script: no content means that nothing has changed."""
    me = await participant(request, study)
    has_news = me.study.panel.ending or me.next_task()
    return Response(None, HTTPStatus.OK if has_news else HTTPStatus.NO_CONTENT, {"Cache-Control": "no-store"})


@router.get("/answers")
async def own_answers(request: Request, study: str) -> Response:
    me = await participant(request, study)
    asked = [
        (name, task, value)
        for name, (task, value) in me.replies().items()
        if task.question and not task.question.retired
    ]
    replies = page_of(asked, page_number(request.query_params))
    place = place_of(gateway_of(request), me)
    return participant_page(request, me, "answers", replies=replies, power=powers(request, me), place=place)
