"""The HTTP API. docs/reference.md lists its routes."""

from hunchwork_gateway.api import account, owner, participant, public

ROUTERS = (participant.busiest, participant.router, account.router, public.router, owner.router)
