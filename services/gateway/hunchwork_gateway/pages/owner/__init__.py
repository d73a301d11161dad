"""The pages of those who run a study. They are plain forms; the script only adds keys and copying."""

from fastapi import APIRouter

from hunchwork_gateway.pages.owner import (
    administration,
    data,
    examples,
    overview,
    people,
    questions,
    queue,
    settings,
    sharing,
)

_PAGES = (administration, overview, queue, questions, examples, people, sharing, settings, data)

router = APIRouter(routes=[route for each in _PAGES for route in each.router.routes])
