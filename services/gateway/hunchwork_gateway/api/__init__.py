"""The HTTP API. docs/api.md describes it."""

from hunchwork_gateway.api import owner, participant, public

ROUTERS = (participant.router, public.router, owner.router)
