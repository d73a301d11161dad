"""The owner's page of exports."""

from fastapi import Request, Response

from hunchwork_gateway.downloads import download, export_in
from hunchwork_gateway.pages.owner.session import owner_page, owner_router, signed_in_owner
from hunchwork_shared.errors import Invalid

router = owner_router()


@router.get("/data")
async def choices(request: Request, study: str) -> Response:
    return owner_page("owner/data", await signed_in_owner(request, study))


@router.get("/data/download")
async def chosen(request: Request, study: str) -> Response:
    owner = await signed_in_owner(request, study)
    try:
        return await download(owner, export_in(request))
    except Invalid as error:
        return owner_page("owner/data", owner, error)
