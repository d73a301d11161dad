"""The study's questions: adding, editing, retiring and merging them."""

from collections.abc import Sequence

from fastapi import Request, Response
from msgspec.structs import replace

from hunchwork_gateway.ownership import Ownership, editing, seeding
from hunchwork_gateway.ownership.drafts import checked, revised
from hunchwork_gateway.pages.browser import read_form
from hunchwork_gateway.pages.owner.forms import Control, Typed, controls, values_of
from hunchwork_gateway.pages.owner.merging import other_options
from hunchwork_gateway.pages.owner.session import back_to, owner_page, owner_router, signed_in_owner
from hunchwork_gateway.pages.owner.uploads import read_upload
from hunchwork_gateway.paging import page_number, page_of
from hunchwork_shared.errors import HunchworkError
from hunchwork_shared.questions import Question
from hunchwork_shared.snapshots import Counts

# The type that each of these keys belongs to. A form sends them all.
_ONLY_FOR = {"unit": "number", "min": "number", "max": "number", "scale": "likert", "options": "choice"}

router = owner_router()


@router.get("/questions")
async def questions(request: Request, study: str, done: str = "") -> Response:
    owner = await signed_in_owner(request, study)
    return _list_page(owner, number=page_number(request.query_params), done=done)


@router.post("/questions")
async def add_question(request: Request, study: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    try:
        await editing.add_question(owner, checked(_question_in(controls(Question, None, sent)), Question))
    except HunchworkError as error:
        return _list_page(owner, error, sent)
    return back_to(owner, "/questions", done="added")


@router.post("/spreadsheet")
async def seed_questions(request: Request, study: str) -> Response:
    owner = await signed_in_owner(request, study)
    try:
        return _list_page(owner, seeded=await seeding.seed(owner, await read_upload(request)))
    except HunchworkError as error:
        return _list_page(owner, error)


@router.get("/questions/{question}")
async def question_form(request: Request, study: str, question: str) -> Response:
    return _question_page(await signed_in_owner(request, study), question)


@router.post("/questions/{question}")
async def edit_question(request: Request, study: str, question: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    column = owner.study.column(question)
    try:
        editing.require_revision(column.revision, sent.get("revision"))
        edited = revised(column.question, _question_in(controls(Question, column.question, sent)))
        outside = editing.answers_outside(owner.study, edited)
        if outside and sent.get("set_aside") != str(outside):
            return _question_page(owner, question, sent=sent, outside=outside)
        await editing.edit_question(owner, edited, outside)
    except HunchworkError as error:
        return _question_page(owner, question, error, sent)
    return back_to(owner, "/questions", done="saved")


@router.post("/questions/{question}/retirement")
async def retire_or_merge(request: Request, study: str, question: str) -> Response:
    owner, sent = await signed_in_owner(request, study), await read_form(request)
    before = owner.study.column(question).question
    try:
        if "into" in sent:
            await owner.merge(question, sent["into"])
        else:
            await editing.edit_question(owner, replace(before, retired="restore" not in sent))
    except HunchworkError as error:
        return _question_page(owner, question, error)
    return back_to(owner, "/questions", done="merged" if "into" in sent else "saved")


def _question_in(form: Sequence[Control]) -> dict[str, object]:
    kind = next(control.text for control in form if control.name == "type")
    unused = {each.name: each.declared.default for each in form if _ONLY_FOR.get(each.name, kind) != kind}
    return values_of([each for each in form if each.name not in unused]) | unused


def _list_page(
    owner: Ownership,
    error: Exception | None = None,
    sent: Typed | None = None,
    number: int = 1,
    done: str = "",
    seeded: seeding.Seeded | None = None,
) -> Response:
    newest_first = sorted(owner.study.columns.values(), key=lambda each: (each.question.retired, -each.index))
    counts = owner.gateway.published.get(owner.study.id, Counts)
    return owner_page(
        "owner/questions",
        owner,
        error,
        columns=page_of(newest_first, number),
        spreads=counts.questions if counts else {},
        form=controls(Question, None, sent),
        upload_limit=seeding.MAX_UPLOAD_BYTES,
        seeded=seeded,
        done=done,
    )


def _question_page(
    owner: Ownership,
    question_id: str,
    error: Exception | None = None,
    sent: Typed | None = None,
    outside: int = 0,
) -> Response:
    column = owner.study.column(question_id)
    similar = owner.similar_to(column.question)
    is_stale = sent is not None and sent.get("revision") != str(column.revision)
    return owner_page(
        "owner/question",
        owner,
        error,
        column=column,
        form=controls(Question, column.question, None if is_stale else sent),
        similar=similar,
        others=other_options(owner, [column.question, *similar]),
        outside=outside,
    )
