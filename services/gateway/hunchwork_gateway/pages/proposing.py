"""Proposing a question or an example."""

from collections.abc import Mapping

import msgspec
from fastapi import APIRouter, Request, Response

from hunchwork_gateway.pages.browser import number_in, participant, read_form
from hunchwork_gateway.pages.rendering import STUDY, page, redirect
from hunchwork_gateway.pages.wording import TYPE_NAMES, level_names
from hunchwork_gateway.participation import Participation, in_panel
from hunchwork_gateway.participation.tasks import Task, Typed
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.study_file import Item
from hunchwork_shared.validation import explain

OPTION_ROWS = 8

router = APIRouter(prefix=STUDY, include_in_schema=False)


@router.get("/propose")
async def proposal_form(request: Request, study: str) -> Response:
    me = await participant(request, study)
    if me.study.rules.kind == "panel" or me.study.owes_outcome(me.participant):
        return redirect(study, "/answer")
    return proposal_page(me, None, {}, sent="sent" in request.query_params)


@router.post("/propose")
async def propose(request: Request, study: str) -> Response:
    me, form = await participant(request, study), await read_form(request)
    task = Task(form["task"], "propose_question") if form.get("task") else None
    try:
        draft = _draft(form)
        await me.propose(draft, None if task else _own_answer(form, draft), form.get("task"))
    except HunchworkError as error:
        return proposal_page(me, task, form, error)
    return redirect(study, "/answer" if task else "/propose?sent")


@router.post("/example")
async def propose_example(request: Request, study: str) -> Response:
    me, form = in_panel(await participant(request, study)), await read_form(request)
    task = Task(form.get("task", ""), "propose_example")
    try:
        draft = _checked({key: form.get(key, "") for key in ("description", "evidence", "source")}, Example)
        await me.propose_example(draft, task.id)
    except HunchworkError as error:
        return proposal_page(me, task, form, error)
    return redirect(study, "/answer")


def proposal_page(
    me: Participation,
    task: Task | None,
    form: dict[str, str],
    error: Exception | None = None,
    sent: bool = False,
) -> Response:
    if task and task.kind == "propose_example":
        return page("propose_example", me.study, error, task=task, form=form)
    levels = {kind: level_names(Question(text=TYPE_NAMES[kind], type=kind)) for kind in ("yes_no", "likert")}
    return page(
        "propose", me.study, error, me=me, task=task, form=form, sent=sent, levels=levels, rows=OPTION_ROWS
    )


def _draft(form: dict[str, str]) -> Question:
    draft: dict[str, object] = {"text": form.get("text", ""), "type": form.get("type", "")}
    if draft["type"] == "number":
        draft["unit"] = form.get("unit") or None
        draft["min"], draft["max"] = number_in(form, "min", "Lowest"), number_in(form, "max", "Highest")
    if draft["type"] == "choice":
        draft["options"] = [option for row in range(OPTION_ROWS) if (option := form.get(f"option{row}"))]
    return _checked(draft, Question)


def _checked(draft: Mapping[str, object], shape: type[Item]) -> Item:
    try:
        return msgspec.convert(draft, shape)
    except msgspec.ValidationError as error:
        raise Invalid(f"Please check your proposal: {explain(error).replace('`', '')}.") from None


def _own_answer(form: dict[str, str], draft: Question) -> Typed:
    name = f"answer_{draft.type}"
    answer = form.get(f"option{form.get(name)}") if draft.options else number_in(form, name, "Your answer")
    if answer is None or answer == "":
        raise Invalid("Please give your own answer to the question.")
    return answer
