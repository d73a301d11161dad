"""What keeps other sites from acting through a visitor's browser."""

import re
from http.cookies import SimpleCookie

import pytest

from hunchwork_gateway.reminders.by_email import EmailReminders
from tests.guards.permissions import KEY_HOLDER, SIGNING_OUT, WHO_MAY, insider, is_page
from tests.guards.stage import API, PAGES, staged

ELSEWHERE = (
    {"Sec-Fetch-Site": "cross-site", "Origin": "http://elsewhere.test"},
    {"Sec-Fetch-Site": "same-site", "Origin": "http://sub.site"},
    {"Origin": "http://site.elsewhere.test"},
    {"Origin": "http://site:81"},
    {"Origin": "null"},
)
FORMS = [each for each, who in WHO_MAY.items() if is_page(each) and "POST" in each and who != KEY_HOLDER]
EMBEDDING = 'embed_origins = ["https://news.test"]'


def policy_of(response):
    directives = map(str.split, response.headers["content-security-policy"].split(";"))
    return {name: " ".join(sources) for name, *sources in directives}


def assert_strict(response, ancestors="'none'"):
    policy = policy_of(response)
    assert policy.pop("frame-ancestors") == ancestors, response.url
    assert (policy["default-src"], policy["base-uri"], policy["form-action"]) == (
        "'none'",
        "'none'",
        "'self'",
    )
    assert set(policy.values()) == {"'none'", "'self'"}
    assert response.headers["x-content-type-options"] == "nosniff"
    assert response.headers["referrer-policy"] == "same-origin"
    assert response.headers["cache-control"] == "no-store"


async def email_link(stage, purpose):
    return EmailReminders(stage.gateway, None, "")._link(purpose, await stage.me(), "someone@example.org")


async def test_every_form_from_another_site_is_ignored(kind):
    async with staged(kind) as stage:
        stored, taken = stage.stored, set()
        for route in FORMS:
            for headers in ELSEWHERE:
                response = await stage.call(route, stage.tokens[insider(route)], headers=headers)
                is_for_the_other_kind = response.status_code == 409 and "This study is a" in response.text
                if not (
                    is_for_the_other_kind or (response.status_code == 403 and "another site" in response.text)
                ):
                    taken.add(route)
        assert taken == set()
        assert stage.stored == stored


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "same-origin"}, {"Origin": "http://site"}])
async def test_a_form_from_this_site_is_taken(survey, headers):
    await survey.call(
        f"POST {PAGES}/outcome", survey.tokens["participant"], data={"value": 30}, headers=headers
    )
    assert (await survey.me()).outcome == 30


@pytest.mark.parametrize("headers", ELSEWHERE)
async def test_another_site_cannot_make_its_visitors_join_through_the_api(survey, headers):
    """Each would bring an address of their own, and with it a new allowance."""
    response = await survey.call(
        f"POST {API}/participants", None, content='{"consent": true}', headers=headers
    )
    assert response.status_code == 403


async def test_no_link_records_anything_but_a_chats_place(kind):
    async with staged(kind) as stage:
        stored = stage.stored
        for route in WHO_MAY:
            if route.startswith("GET") and not route.endswith("/chat"):
                await stage.call(route, stage.tokens[insider(route)])
                assert stage.stored == stored, route


async def test_of_an_emails_links_only_the_one_to_stop_works_from_elsewhere(survey):
    me = await survey.me()
    await me.prefer(False, "email")
    stored = survey.stored
    for purpose in ("confirm", "back"):
        link = await email_link(survey, purpose)
        assert (await survey.client().post(link, headers=ELSEWHERE[0])).status_code == 403
    link = await email_link(survey, "stop")
    assert (await survey.client().post(link.replace("/stop", "/back"))).status_code == 404
    assert (await survey.client().get(link)).status_code == 200
    assert survey.stored == stored

    response = await survey.client().post(link, headers=ELSEWHERE[0])
    assert (response.status_code, me.reminders, dict(response.cookies)) == (200, None, {})


async def test_every_page_has_a_strict_policy_and_nothing_is_cached(kind):
    async with staged(kind, EMBEDDING) as stage:
        pages = 0
        for route in [*(each for each in WHO_MAY if "DELETE" not in each), "GET /nowhere", "PUT /docs"]:
            roles = {"stranger", insider(route)} if route in WHO_MAY else {"stranger"}
            for role in {"stranger"} if route in SIGNING_OUT else roles:
                response = await stage.call(route, stage.tokens[role])
                if "html" in response.headers.get("content-type", ""):
                    assert_strict(response)
                    pages += 1
                elif role != "stranger":
                    assert response.headers["cache-control"] == "no-store", route
        assert pages > 80


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_cookies_are_hidden_from_scripts_other_sites_and_other_studies(survey, scheme):
    client, tokens, home = survey.client(scheme=scheme), survey.tokens, survey.path(PAGES)
    responses = [
        await client.post(home, data={"consent": 0}),
        await client.get(home + "/outcome"),
        await client.get(home + "/owner/login", params={"token": tokens["owner"]}),
        await client.get("/admin/login", params={"token": tokens["administrator"]}),
    ]
    for response in responses:
        (cookie,) = SimpleCookie(response.headers["set-cookie"]).values()
        assert (cookie["httponly"], cookie["samesite"], cookie["domain"]) == (True, "lax", "")
        assert bool(cookie["secure"]) == (scheme == "https")
        assert cookie["path"] == ("/admin" if "admin" in cookie.key else home)
        assert "token" not in response.headers.get("location", "")


async def test_a_study_is_framed_only_if_its_owner_says_where(survey):
    response = await survey.client().get(survey.path(PAGES + "/embed"))
    assert response.status_code == 404
    assert_strict(response)


async def test_an_embedded_page_neither_reads_nor_sets_a_cookie():
    async with staged(rules=EMBEDDING) as stage:
        stored = stage.stored
        for route, who in WHO_MAY.items():
            if PAGES in route and isinstance(who, frozenset) and not route.endswith(("/login", "/resume")):
                token = stage.tokens[insider(route)]
                for in_path in {"-", stage.tokens["owner"]}:
                    response = await stage.call(route.replace(PAGES, f"{PAGES}/embed/{in_path}"), token)
                    assert response.status_code in (303, 401, 403), route
                    assert re.fullmatch(r"|/s/bmi/embed/[\w-]+", response.headers.get("location", "")), route
        login = await stage.call(f"GET {PAGES}/embed/-/owner/login", stage.tokens["owner"])
        assert "set-cookie" not in login.headers
        assert stage.stored == stored


async def test_the_site_that_frames_a_study_cannot_send_its_forms():
    async with staged(rules=EMBEDDING) as stage:
        outcome = stage.path(f"{PAGES}/embed/{stage.tokens['participant']}/outcome")
        assert_strict(await stage.client().get(outcome), ancestors="https://news.test")
        for site, expected in (("cross-site", 25), ("same-origin", 30)):
            await stage.client().post(outcome, data={"value": 30}, headers={"Sec-Fetch-Site": site})
            assert (await stage.me()).outcome == expected
