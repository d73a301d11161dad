"""Who is calling an owner's route."""

from fastapi import APIRouter, Request

from hunchwork_gateway.api.wire import STUDY, bearer
from hunchwork_gateway.ownership import Moderator, Ownership
from hunchwork_gateway.web import gateway_of


def owner_router() -> APIRouter:
    return APIRouter(prefix=STUDY + "/owner", tags=["owner"])


async def as_owner(request: Request, study: str) -> Ownership:
    return await Ownership.of(gateway_of(request), study, bearer(request))


async def as_moderator(request: Request, study: str) -> Moderator:
    return await Moderator.of(gateway_of(request), study, bearer(request))
