"""Every route, as everybody."""

import pytest

from hunchwork_scheduler.panel.ending import finishes
from tests.guards.permissions import ANYONE, AUDIENCE, KEY_HOLDER, SIGNING_OUT, WHO_MAY, is_page
from tests.guards.stage import PAGES, routes_of, staged

# These send whoever may use them to the study's first page, as the others send a stranger.
LEAD_HOME = {f"GET {PAGES}/resume", *SIGNING_OUT}


def is_turned_away(stage, response):
    to_the_door = response.status_code == 303 and response.headers["location"] == stage.path(PAGES)
    return response.status_code in (401, 403) or to_the_door


def cookie_of(role):
    return "hunchwork_participant" if role.endswith(("participant", "revoked")) else "hunchwork_owner"


def routes_for(who):
    return [route for route, allowed in WHO_MAY.items() if allowed == who]


async def test_the_table_knows_every_route_and_no_other(survey):
    assert set(routes_of(survey.app)) == set(WHO_MAY)


async def test_whoever_the_table_does_not_name_is_turned_away_and_changes_nothing(kind):
    async with staged(kind) as stage:
        stored = stage.stored
        let_in = [
            (route, role)
            for route, allowed in WHO_MAY.items()
            for role, token in stage.tokens.items()
            if isinstance(allowed, frozenset) and role not in allowed
            if not is_turned_away(stage, await stage.call(route, token))
        ]
        assert let_in == []
        assert stage.stored == stored


async def test_whoever_the_table_names_is_let_in(kind):
    visits = [(route, "stranger") for route in routes_for(ANYONE)]
    visits += [(route, role) for route, who in WHO_MAY.items() if isinstance(who, frozenset) for role in who]
    kept_out = []
    while visits:
        async with staged(kind, 'joining = "open"') as stage:
            stored = stage.stored
            # A visit that changes anything may have erased someone, so the next gets a new stage.
            while visits and stage.stored == stored:
                route, role = visits.pop()
                response = await stage.call(route, stage.tokens[role])
                is_out = is_turned_away(stage, response) and route not in LEAD_HOME
                if is_out or response.is_server_error:
                    kept_out.append((route, role, response.status_code))
    assert kept_out == []


@pytest.mark.parametrize(
    ("audience", "readers"),
    [("owner", {"owner"}), ("participants", {"owner", "participant"}), ("public", None)],
)
async def test_results_are_for_their_audience(kind, audience, readers):
    async with staged(kind, f'results = "{audience}"') as stage:
        if kind == "panel":
            await stage.replica.record(finishes("deadline", stage.owner.author))
        for route in routes_for(AUDIENCE):
            replies = {
                role: await stage.call(route, token, headers={"Cookie": f"{cookie_of(role)}={token}"})
                for role, token in stage.tokens.items()
            }
            let_in = {role for role, response in replies.items() if not is_turned_away(stage, response)}
            assert let_in == (readers or set(stage.tokens)), route


async def test_no_token_stands_in_for_a_key(kind):
    async with staged(kind) as stage:
        for route in routes_for(KEY_HOLDER):
            method, path = stage.path(route).split()
            for token in filter(None, stage.tokens.values()):
                response = await stage.client(token).request(method, path, params={"key": token})
                assert response.status_code == 404, route


async def test_the_api_takes_no_cookie(survey):
    """So another site cannot act through a visitor's browser."""
    for route, allowed in WHO_MAY.items():
        if isinstance(allowed, frozenset) and not is_page(route):
            response = await survey.call(route, survey.tokens[max(allowed)], headers={"Authorization": ""})
            assert response.status_code == 401, route
