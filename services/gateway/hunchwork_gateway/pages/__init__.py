"""The web pages. They are plain forms, and work without JavaScript."""

from hunchwork_gateway.pages import (
    account,
    answering,
    api_reference,
    chat,
    joining,
    outcome,
    owner,
    proposing,
    reminders,
    results,
)
from hunchwork_gateway.pages.dashboard import routes as dashboard

ROUTERS = (
    answering.busiest,
    answering.router,
    joining.router,
    outcome.router,
    account.router,
    proposing.router,
    results.router,
    owner.router,
    dashboard.router,
    api_reference.router,
    chat.router,
    reminders.router,
)
