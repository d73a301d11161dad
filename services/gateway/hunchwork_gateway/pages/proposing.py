"""Proposing a question or an example."""

from collections.abc import Mapping
from contextlib import suppress

import msgspec
from fastapi import APIRouter, Request, Response

from hunchwork_gateway.language import _
from hunchwork_gateway.links import STUDY
from hunchwork_gateway.pages.browser import number_in, participant, read_form
from hunchwork_gateway.pages.participant_page import detour, participant_page, powers
from hunchwork_gateway.pages.rendering import page, redirect
from hunchwork_gateway.participation import Participation, in_panel
from hunchwork_gateway.participation.tasks import Typed
from hunchwork_gateway.replies import Task
from hunchwork_gateway.wording import level_names
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import MAX_TEXT_LENGTH, Question, plain
from hunchwork_shared.similarity import similar
from hunchwork_shared.study import Study
from hunchwork_shared.study_file import Item
from hunchwork_shared.validation import explain

OPTION_ROWS = 8
MOST_SIMILAR = 3

router = APIRouter(prefix=STUDY, include_in_schema=False)


@router.get("/propose")
async def proposal_form(request: Request, study: str) -> Response:
    me = await participant(request, study)
    if me.study.rules.kind == "panel":
        return redirect(study, "/answer")
    return detour(me) or proposal_page(request, me, None, {}, sent="sent" in request.query_params)


@router.post("/propose")
async def propose(request: Request, study: str) -> Response:
    me, form = await participant(request, study), await read_form(request)
    task = Task(form["task"], "propose_question") if form.get("task") else None
    if "preview" in form:
        return proposal_page(request, me, task, form)
    try:
        draft = _draft(form)
        await me.propose(draft, None if task else _own_answer(form, draft), form.get("task"))
    except HunchworkError as error:
        return proposal_page(request, me, task, form, error)
    return redirect(study, "/answer" if task else "/propose?sent")


@router.post("/preview")
async def preview(request: Request, study: str) -> Response:
    """The preview alone, for the script that keeps it current while they type."""
    me, form = await participant(request, study), await read_form(request)
    return page("preview", me.study, None, **_preview(me.study, form))


@router.post("/example")
async def propose_example(request: Request, study: str) -> Response:
    me, form = in_panel(await participant(request, study)), await read_form(request)
    task = Task(form.get("task", ""), "propose_example")
    try:
        # A browser counts a line break as one character, and sends two.
        fields = {
            key: form.get(key, "").replace("\r\n", "\n") for key in ("description", "evidence", "source")
        }
        await me.propose_example(_checked(fields, Example), task.id)
    except HunchworkError as error:
        return proposal_page(request, me, task, form, error)
    return redirect(study, "/answer")


def proposal_page(
    request: Request,
    me: Participation,
    task: Task | None,
    form: dict[str, str],
    error: Exception | None = None,
    sent: bool = False,
) -> Response:
    if task and task.kind == "propose_example":
        return participant_page(request, me, "propose_example", error, task=task, form=form)
    return participant_page(
        request,
        me,
        "propose",
        error,
        task=task,
        form=form,
        sent=sent,
        levels={kind: level_names(Question(text="?", type=kind)) for kind in ("yes_no", "likert")},
        rows=OPTION_ROWS,
        power=powers(request, me),
        **_preview(me.study, form),
    )


def _preview(study: Study, form: dict[str, str]) -> dict[str, object]:
    """Only accepted questions are compared: the rest are not for others to read."""
    text, draft = form.get("text", "")[:MAX_TEXT_LENGTH], None
    with suppress(Invalid):
        draft = _draft(form)
    asked = [column.question.text for column in study.open_columns()]
    return {
        "draft": draft,
        "alike": [asked[index] for index in similar(text, asked, MOST_SIMILAR)] if text else [],
    }


def _draft(form: dict[str, str]) -> Question:
    if not form.get("text"):
        raise Invalid("Please write your question.")
    draft: dict[str, object] = {"text": form["text"], "type": form.get("type", "")}
    if draft["type"] == "number":
        low, high = number_in(form, "min", _("Lowest")), number_in(form, "max", _("Highest"))
        if low is not None and high is not None and low >= high:
            raise Invalid("The lowest answer must be below the highest.")
        draft |= {"unit": form.get("unit") or None, "min": low, "max": high}
    if draft["type"] == "choice":
        draft["options"] = options = [
            each for row in range(OPTION_ROWS) if (each := form.get(f"option{row}"))
        ]
        if len(set(map(plain, options))) < max(2, len(options)):
            raise Invalid("List two or more options, all different.")
    return _checked(draft, Question)


def _checked(draft: Mapping[str, object], shape: type[Item]) -> Item:
    try:
        return msgspec.convert(draft, shape)
    except msgspec.ValidationError as error:
        raise Invalid(
            "Please check your proposal: {problem}.", problem=explain(error, shape).replace("`", "")
        ) from None


def _own_answer(form: dict[str, str], draft: Question) -> Typed:
    name = f"answer_{draft.type}"
    answer = (
        form.get(f"option{form.get(name)}") if draft.options else number_in(form, name, _("Your own answer"))
    )
    if answer is None or answer == "":
        raise Invalid("Please give your own answer to the question.")
    return answer
