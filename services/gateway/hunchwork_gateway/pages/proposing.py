"""Proposing a question, and what became of it."""

import msgspec
from fastapi import APIRouter, Request, Response

from hunchwork_gateway.pages.browser import number_in, participant, read_form
from hunchwork_gateway.pages.rendering import STUDY, page, redirect
from hunchwork_gateway.pages.wording import TYPE_NAMES, level_names
from hunchwork_gateway.participation import Participation, Typed
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.questions import Question
from hunchwork_shared.validation import explain

OPTION_ROWS = 8

router = APIRouter(prefix=STUDY, include_in_schema=False)


@router.get("/propose")
async def proposal_form(request: Request, study: str) -> Response:
    me = await participant(request, study)
    if me.study.owes_outcome(me.participant):
        return redirect(study, "/outcome")
    return _proposal_page(me, {}, sent="sent" in request.query_params)


@router.post("/propose")
async def propose(request: Request, study: str) -> Response:
    me, form = await participant(request, study), await read_form(request)
    try:
        draft = _draft(form)
        await me.propose(draft, _own_answer(form, draft))
    except HunchworkError as error:
        return _proposal_page(me, form, error=error)
    return redirect(study, "/propose?sent")


def _proposal_page(
    me: Participation, form: dict[str, str], sent: bool = False, error: Exception | None = None
) -> Response:
    levels = {kind: level_names(Question(text=TYPE_NAMES[kind], type=kind)) for kind in ("yes_no", "likert")}
    return page("propose", me.study, error, me=me, form=form, sent=sent, levels=levels, rows=OPTION_ROWS)


def _draft(form: dict[str, str]) -> Question:
    draft: dict[str, object] = {"text": form.get("text", ""), "type": form.get("type", "")}
    if draft["type"] == "number":
        draft["unit"] = form.get("unit") or None
        draft["min"], draft["max"] = number_in(form, "min", "Lowest"), number_in(form, "max", "Highest")
    if draft["type"] == "choice":
        draft["options"] = [option for row in range(OPTION_ROWS) if (option := form.get(f"option{row}"))]
    try:
        return msgspec.convert(draft, Question)
    except msgspec.ValidationError as error:
        raise Invalid(f"Please check your question: {explain(error).replace('`', '')}.") from None


def _own_answer(form: dict[str, str], draft: Question) -> Typed:
    name = f"answer_{draft.type}"
    answer = form.get(f"option{form.get(name)}") if draft.options else number_in(form, name, "Your answer")
    if answer is None or answer == "":
        raise Invalid("Please give your own answer to the question.")
    return answer
