"""A study as a whole: starting it, its rules and status, its figures, and deleting it."""

from typing import Any

from fastapi import APIRouter, Request, Response
from msgspec import Raw, Struct

from hunchwork_gateway.api.owner.signing_in import as_owner, owner_router
from hunchwork_gateway.api.wire import bearer, body, documented, reply
from hunchwork_gateway.ownership import Ownership, consents, editing
from hunchwork_gateway.ownership.administration import Administration
from hunchwork_gateway.panel_table import table_of
from hunchwork_gateway.replies import TableRow
from hunchwork_gateway.web import gateway_of
from hunchwork_shared.codec import encode
from hunchwork_shared.events import StudyStatus
from hunchwork_shared.results import Result
from hunchwork_shared.rules import Rules
from hunchwork_shared.snapshots import Counts
from hunchwork_shared.study_file import StudyFile, completed

router = owner_router()
administration = APIRouter(tags=["administrator"])


class Created(Struct):
    id: str
    # The owner's.
    token: str


class Standing(Struct):
    id: str
    status: StudyStatus
    revision: int
    rules: Rules


class StatusChange(Struct, forbid_unknown_fields=True):
    status: StudyStatus


@administration.post("/api/v1/studies", openapi_extra=documented(Created, StudyFile))
async def create_study(request: Request) -> Response:
    """Takes the administrator's token, and the keys of a study file."""
    administrator = await Administration.of(gateway_of(request), bearer(request))
    file = completed(await body(request, StudyFile))
    return reply(Created(file.id, await administrator.create(file)))


@router.get("/study", openapi_extra=documented(Standing))
async def standing(request: Request, study: str) -> Response:
    return _standing(await as_owner(request, study))


@router.patch("/rules", openapi_extra=documented(Standing, dict[str, Any]))
async def edit_rules(request: Request, study: str) -> Response:
    """Each key that is sent replaces that key of the rules. A table such as `outcome` is replaced whole."""
    owner = await as_owner(request, study)
    await editing.edit_rules(owner, await body(request, dict[str, Any]))
    return _standing(owner)


@router.put("/status", openapi_extra=documented(Standing, StatusChange))
async def set_status(request: Request, study: str) -> Response:
    owner = await as_owner(request, study)
    await editing.set_status(owner, (await body(request, StatusChange)).status)
    return _standing(owner)


@router.delete("/study", openapi_extra=documented(None))
async def delete_study(request: Request, study: str) -> Response:
    """Erases every event of the study, for good. Its id cannot be used again."""
    await editing.delete_study(await as_owner(request, study))
    return reply(None)


@router.get("/consents", openapi_extra=documented(list[consents.ConsentVersion]))
async def consent_versions(request: Request, study: str) -> Response:
    return reply(consents.versions(await as_owner(request, study)))


@router.get("/counts", openapi_extra=documented(Counts | None))
async def counts(request: Request, study: str) -> Response:
    """Counts and distributions, or null before the first are published."""
    owner, published = await as_owner(request, study), gateway_of(request).published
    latest = published.get(study, Counts)
    return reply(published.once(owner.study, "counts", latest, lambda: Raw(encode(latest))))


@router.get("/table", openapi_extra=documented(list[TableRow]))
async def running_table(request: Request, study: str) -> Response:
    return reply(table_of(gateway_of(request), (await as_owner(request, study)).study))


@router.get("/model", openapi_extra=documented(Result))
async def current_model(request: Request, study: str) -> Response:
    """The result from all the data so far. A survey's public one lags behind it."""
    return reply(gateway_of(request).result((await as_owner(request, study)).study, for_owner=True))


def _standing(owner: Ownership) -> Response:
    study = owner.study
    return reply(Standing(study.id, study.status, study.revision, study.rules))
