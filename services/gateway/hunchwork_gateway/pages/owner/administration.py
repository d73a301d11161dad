"""The administrator's page: every study, and three ways to start one."""

import asyncio
from collections.abc import Mapping

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from hunchwork_gateway.links import ADMIN, login_path
from hunchwork_gateway.ownership.administration import Administration, NewStudy
from hunchwork_gateway.ownership.drafts import checked, revised
from hunchwork_gateway.ownership.seeding import MAX_UPLOAD_BYTES
from hunchwork_gateway.pages.browser import keep_token, read_form, token_of
from hunchwork_gateway.pages.owner import phrases
from hunchwork_gateway.pages.owner.forms import Control, Typed, controls, values_of
from hunchwork_gateway.pages.owner.uploads import read_upload
from hunchwork_gateway.pages.rendering import page
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.errors import HunchworkError, Invalid
from hunchwork_shared.study_file import StudyFile, parse_study

router = APIRouter(prefix=ADMIN, include_in_schema=False)


@router.get("/login")
async def login(request: Request, token: str = "") -> Response:
    await Administration.of(gateway_of(request), token)
    return keep_token(request, _go(ADMIN), "administrator", token, ADMIN)


@router.get("")
async def studies(request: Request) -> Response:
    return _page(request, await _administrator(request))


@router.post("/open")
async def sign_in_as_owner(request: Request) -> Response:
    administrator, study = await _administrator(request), (await read_form(request)).get("study", "")
    return _go(login_path(study, await administrator.owner_token(study)))


@router.post("/new")
async def create(request: Request) -> Response:
    administrator, sent = await _administrator(request), await read_form(request)
    try:
        return await _start(administrator, checked(values_of(_blank_form(sent)), NewStudy).as_file())
    except HunchworkError as error:
        return _page(request, administrator, error, blank=sent)


@router.post("/template")
async def create_from_template(request: Request) -> Response:
    administrator, sent = await _administrator(request), await read_form(request)
    try:
        if not (template := _templates(request).get(sent.get("template", ""))):
            raise Invalid("Choose a template.")
        return await _start(administrator, revised(template, values_of(_naming_form(sent))))
    except HunchworkError as error:
        return _page(request, administrator, error, named=sent)


@router.post("/file")
async def create_from_file(request: Request) -> Response:
    administrator = await _administrator(request)
    try:
        return await _start(administrator, await asyncio.to_thread(_study_in, await read_upload(request)))
    except HunchworkError as error:
        return _page(request, administrator, error)


def _study_in(content: bytes) -> StudyFile:
    try:
        return parse_study(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Invalid("A study file must be saved as UTF-8 text.") from None


async def _administrator(request: Request) -> Administration:
    return await Administration.of(gateway_of(request), token_of(request, "administrator"))


async def _start(administrator: Administration, file: StudyFile) -> Response:
    return _go(login_path(file.id, await administrator.create(file, paused=True)))


def _go(path: str) -> Response:
    return RedirectResponse(path, 303, {"Cache-Control": "no-store"})


def _templates(request: Request) -> Mapping[str, StudyFile]:
    templates: Mapping[str, StudyFile] = request.app.state.study_templates
    return templates


def _blank_form(sent: Typed | None) -> list[Control]:
    return controls(NewStudy, None, sent)


def _naming_form(sent: Typed | None) -> list[Control]:
    return controls(NewStudy, None, sent, ["id"], "template.")


def _page(
    request: Request,
    administrator: Administration,
    error: Exception | None = None,
    blank: Typed | None = None,
    named: Typed | None = None,
) -> Response:
    return page(
        "owner/administration",
        None,
        error,
        phrases=phrases,
        studies=administrator.studies(),
        blank_form=_blank_form(blank),
        naming_form=_naming_form(named),
        templates=_templates(request),
        chosen=named and named.get("template"),
        upload_limit=MAX_UPLOAD_BYTES,
    )
