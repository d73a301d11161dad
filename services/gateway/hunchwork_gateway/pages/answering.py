"""One task at a time, and the list of a participant's own answers."""

from fastapi import APIRouter, Request, Response
from msgspec.structs import replace

from hunchwork_gateway.pages.browser import number_in, participant, read_form
from hunchwork_gateway.pages.proposing import proposal_page
from hunchwork_gateway.pages.rendering import STUDY, page, redirect
from hunchwork_gateway.pages.wording import typed
from hunchwork_gateway.participation import Participation
from hunchwork_gateway.participation.tasks import Task, parse_task
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.errors import HunchworkError, Invalid, Unavailable

router = APIRouter(prefix=STUDY, include_in_schema=False)


@router.get("/answer")
async def task_form(request: Request, study: str) -> Response:
    me = await participant(request, study)
    if me.study.owes_outcome(me.participant):
        return redirect(study, "/outcome")
    if changing := request.query_params.get("change"):
        task, (_, value) = me.task_for(changing), me.replies().get(changing, (None, None))
        return _task_page(request, me, task, {"value": typed(value)})
    return _task_page(request, me, me.next_task(), {})


@router.post("/answer")
async def answer(request: Request, study: str) -> Response:
    me, form = await participant(request, study), await read_form(request)
    task_id = form.get("task", "")
    name, edit = parse_task(task_id)
    try:
        value = None if "skip" in form else number_in(form, "value", "Your answer")
        if value is None and "skip" not in form:
            raise Invalid("Type an answer, or skip this question.")
        await me.reply(task_id, value, form.get("source"))
    except HunchworkError as error:
        try:
            task = me.task_for(name)
        except HunchworkError:
            return _task_page(request, me, me.next_task(), {}, error)
        # While the log is unreachable the answer may have landed, so a second try must be the same task.
        return _task_page(
            request, me, replace(task, id=task_id) if isinstance(error, Unavailable) else task, form, error
        )
    return redirect(study, "/answers" if edit else "/answer")


def _task_page(
    request: Request,
    me: Participation,
    task: Task | None,
    form: dict[str, str],
    error: Exception | None = None,
) -> Response:
    if task and task.question is None:
        return proposal_page(me, task, {}, error)
    progress = gateway_of(request).progress(me.study)
    return page("answer", me.study, error, me=me, task=task, form=form, progress=progress)


@router.get("/answers")
async def own_answers(request: Request, study: str) -> Response:
    me = await participant(request, study)
    power = {each.name: each.r2 for each in gateway_of(request).result(me.study).questions}
    return page("answers", me.study, me=me, power=power)
