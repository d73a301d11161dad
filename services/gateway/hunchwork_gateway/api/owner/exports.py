"""The study's data, to take away."""

from fastapi import Request, Response

from hunchwork_gateway.api.owner.signing_in import as_owner, owner_router
from hunchwork_gateway.api.wire import documented
from hunchwork_gateway.downloads import download, export_in
from hunchwork_shared.exports.writing import LOG, TABLE_FORMATS

router = owner_router()

_OPERATION = documented(None)
_OPERATION["responses"]["200"] = {"content": {"application/zip": {}, "application/jsonl": {}}}
_OPERATION["parameters"] = [
    {"name": "format", "in": "query", "schema": {"enum": [LOG, *TABLE_FORMATS], "default": LOG}},
    *({"name": name, "in": "query", "schema": {"type": "boolean"}} for name in ("long", "backup")),
]


@router.get("/export", openapi_extra=_OPERATION, response_class=Response)
async def export(request: Request, study: str) -> Response:
    """A ZIP file with the log or a table, fit to share, and its codebook; or the private backup."""
    return await download(await as_owner(request, study), export_in(request))
