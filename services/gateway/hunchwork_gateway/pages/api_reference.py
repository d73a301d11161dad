"""The OpenAPI document as a page. FastAPI's own pages load their scripts from another host."""

from typing import Any

from fastapi import APIRouter, Request, Response

from hunchwork_gateway.pages.rendering import page

router = APIRouter(include_in_schema=False)


@router.get("/docs")
async def reference(request: Request) -> Response:
    document: dict[str, Any] = request.app.openapi()
    return page("api_reference", None, paths=document["paths"], shapes=document["components"]["schemas"])
