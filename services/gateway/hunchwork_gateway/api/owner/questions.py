"""The owner's questions, and a panel's targets."""

from typing import Any

from fastapi import Request, Response

from hunchwork_gateway.api.owner.signing_in import as_owner, owner_router
from hunchwork_gateway.api.wire import body, documented, reply
from hunchwork_gateway.ownership import editing, seeding
from hunchwork_gateway.ownership.drafts import checked, revised
from hunchwork_gateway.web import read_body
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question

router = owner_router()


@router.get("/questions", openapi_extra=documented(list[Question]))
async def questions(request: Request, study: str) -> Response:
    """Retired ones too."""
    return reply([column.question for column in (await as_owner(request, study)).study.columns.values()])


@router.post("/questions", openapi_extra=documented(Question, Question))
async def add_question(request: Request, study: str) -> Response:
    owner = await as_owner(request, study)
    return reply(await editing.add_question(owner, await body(request, Question)))


@router.post("/spreadsheet", openapi_extra=documented(seeding.Seeded))
async def seed_questions(request: Request, study: str) -> Response:
    """The body is a CSV or XLSX file of up to 1 MB, with a row for each question."""
    owner = await as_owner(request, study)
    return reply(await seeding.seed(owner, await read_body(request, seeding.MAX_UPLOAD_BYTES)))


@router.patch("/questions/{question}", openapi_extra=documented(Question, dict[str, Any]))
async def edit_question(request: Request, study: str, question: str) -> Response:
    """Send the keys to change. Tighter bounds also take `set_aside`: the most answers that they may cost."""
    owner, changes = await as_owner(request, study), await body(request, dict[str, Any])
    set_aside = checked(changes.pop("set_aside", 0), int)
    edited = revised(owner.study.column(question).question, changes | {"id": question})
    await editing.edit_question(owner, edited, set_aside)
    return reply(edited)


@router.get("/targets", openapi_extra=documented(list[Example]))
async def targets(request: Request, study: str) -> Response:
    return reply((await as_owner(request, study)).study.panel.targets())


@router.post("/targets", openapi_extra=documented(Example, Example))
async def add_target(request: Request, study: str) -> Response:
    owner = await as_owner(request, study)
    return reply(await editing.add_target(owner, await body(request, Example)))


@router.patch("/targets/{target}", openapi_extra=documented(Example, dict[str, Any]))
async def edit_target(request: Request, study: str, target: str) -> Response:
    owner, changes = await as_owner(request, study), await body(request, dict[str, Any])
    edited = revised(owner.study.panel.row(target).example, changes | {"id": target})
    await editing.edit_target(owner, edited)
    return reply(edited)


@router.delete("/examples/{example}", openapi_extra=documented(None))
async def remove_example(request: Request, study: str, example: str) -> Response:
    """A target, or an example that should not have been accepted."""
    await editing.remove_example(await as_owner(request, study), example)
    return reply(None)
