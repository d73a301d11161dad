"""The HTTP API. docs/api.md describes it."""

from hunchwork_gateway.api import account, owner, participant, public

ROUTERS = (participant.router, account.router, public.router, owner.router)
