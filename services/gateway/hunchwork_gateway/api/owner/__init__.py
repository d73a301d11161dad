"""The routes of those who run a study. The token is the one in their login link."""

from fastapi import APIRouter

from hunchwork_gateway.api.owner import access, exports, moderation, people, questions, study

_ROUTERS = (
    study.administration,
    study.router,
    questions.router,
    moderation.router,
    access.router,
    people.router,
    exports.router,
)

router = APIRouter(routes=[route for each in _ROUTERS for route in each.routes])
