"""One question at a time, and the list of a participant's own answers."""

from fastapi import APIRouter, Request, Response

from hunchwork_gateway.pages.browser import number_in, participant, read_form
from hunchwork_gateway.pages.rendering import STUDY, page, redirect
from hunchwork_gateway.pages.wording import typed
from hunchwork_gateway.participation import Participation, Task, parse_task
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.errors import HunchworkError, Invalid, Unavailable

router = APIRouter(prefix=STUDY, include_in_schema=False)


@router.get("/answer")
async def question_form(request: Request, study: str) -> Response:
    me = await participant(request, study)
    if me.study.owes_outcome(me.participant):
        return redirect(study, "/outcome")
    if changing := request.query_params.get("question"):
        task = me.task_for(changing)
        return _question_page(me, task, typed(me.study.answers(me.participant).get(changing)))
    return _question_page(me, me.next_task(), "")


@router.post("/answer")
async def answer(request: Request, study: str) -> Response:
    me, form = await participant(request, study), await read_form(request)
    task_id = form.get("task", "")
    question_id, edit = parse_task(task_id)
    try:
        value = None if "skip" in form else number_in(form, "value", "Your answer")
        if value is None and "skip" not in form:
            raise Invalid("Type an answer, or skip this question.")
        await me.reply(task_id, value)
    except HunchworkError as error:
        task = me.task_for(question_id)
        if isinstance(error, Unavailable):  # it may have landed, so a second try must be the same task
            task = Task(task_id, task.kind, task.question)
        return _question_page(me, task, form.get("value", ""), error)
    return redirect(study, "/answers" if edit else "/answer")


def _question_page(
    me: Participation, task: Task | None, value: str, error: Exception | None = None
) -> Response:
    left = sum(column.question.id not in me.participant.entries for column in me.study.open_columns())
    return page("answer", me.study, error, me=me, task=task, value=value, left=left)


@router.get("/answers")
async def own_answers(request: Request, study: str) -> Response:
    me = await participant(request, study)
    answers = me.study.answers(me.participant)
    rows = [(me.study.columns[each].question, answers.get(each)) for each in me.participant.entries]
    power = {each.name: each.r2 for each in gateway_of(request).result(me.study).questions}
    return page("answers", me.study, me=me, rows=rows, power=power)
