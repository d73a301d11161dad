"""Who can reach what. The routes are read from the application, so a new one is covered at once."""

import re

import pytest

from hunchwork_gateway.links import login_path
from hunchwork_gateway.ownership import issue_invitations, issue_owner_token
from hunchwork_shared.authors import Author
from hunchwork_shared.events import ADMINISTRATOR, DEPLOYMENT
from tests.owner.helpers import problem, propose
from tests.panel.builders import PANEL

ADMINISTRATORS = r"\w+ /admin|POST /api/v1/studies$"
# The queue, and the ways in and out.
MODERATORS = re.compile(r".*/owner(/login|/logout|/queue.*|/merges)?")


def routes(site, pattern):
    for route in site.app.routes:
        for method in getattr(route, "methods", ()):
            if re.match(pattern, f"{method} {route.path}"):
                yield method, re.sub(r"\{\w+\}", "dog", route.path.replace("{study}", "bmi"))


async def statuses(site, token, wanted):
    client = site.client(token)
    client.headers["Cookie"] = f"hunchwork_owner={token}; hunchwork_administrator={token}"
    return {
        (method, path): (
            await client.request(method, f"http://site{path}", params={"token": token})
        ).status_code
        for method, path in wanted
    }


async def token_of(who, site):
    owner = await site.owner()
    match who:
        case "moderator":
            return (await owner.post("/owner/moderators", json={"name": "Mia"})).json()["token"]
        case "participant":
            return (await site.join()).headers["authorization"].removeprefix("Bearer ")
        case "invited":
            return (await issue_invitations(site.replica, "bmi", 1))[0]
        case "another owner":
            return await issue_owner_token(site.replica, "cars")
    return ""


@pytest.mark.parametrize("who", ["moderator", "participant", "invited", "another owner", "nobody"])
async def test_only_the_owner_reaches_an_owners_action(blank_site, who):
    site = await (await blank_site.serve(PANEL)).serve()
    token = await token_of(who, site)
    position = site.study.position
    guarded = list(routes(site, r".*\{study\}/owner|" + ADMINISTRATORS))
    if who == "moderator":
        guarded = [(method, path) for method, path in guarded if not MODERATORS.fullmatch(path)]
    seen = await statuses(site, token, guarded)
    assert len(seen) > 55
    assert {route: status for route, status in seen.items() if status not in (401, 403)} == {}
    assert site.study.position == position


async def test_an_owner_is_not_the_administrator(site):
    seen = await statuses(site, await issue_owner_token(site.replica, "bmi"), routes(site, ADMINISTRATORS))
    assert set(seen.values()) == {401}


async def test_an_administrators_link_expires_and_can_be_revoked(site):
    await site.replica.record(Author(DEPLOYMENT, ADMINISTRATOR, 0).holds_token("old", expires_ms=1))
    first = await issue_owner_token(site.replica, DEPLOYMENT)

    async def status(token):
        return (await site.browser().get(login_path(DEPLOYMENT, token))).status_code

    assert [await status("old"), await status(first)] == [401, 200]
    second = await issue_owner_token(site.replica, DEPLOYMENT, revoke_others=True)
    assert [await status(first), await status(second)] == [401, 200]


async def test_a_moderator_decides_under_their_own_name_until_revoked(site):
    owner, token = await site.owner(), await token_of("moderator", site)
    moderator, browser = site.client(token), site.browser()
    proposal = await propose(await site.join(), "Do you have a cat?")
    landing = await browser.get(login_path("bmi", token))
    assert (landing.url.path, "/owner/settings" in landing.text) == ("/s/bmi/owner/queue", False)
    await moderator.put(f"/owner/queue/{proposal}", json={"accept": True})
    latest = (await owner.get("/owner/audit")).json()["items"][0]
    assert (latest["actor"], latest["action"]) == ("moderator:Mia", "accepted")
    merging = await moderator.post("/owner/merges", json={"question": proposal, "into": "dog"})
    assert problem(merging) == "Only the study's owner can do this."
    (grant,) = (await owner.get("/owner/grants")).json()
    await owner.delete(f"/owner/grants/{grant['id']}")
    assert (await browser.get("/s/bmi/owner/queue")).status_code == 401


async def test_a_shared_invitation_admits_many_and_a_personal_one_one_until_revoked(blank_site):
    site = await blank_site.serve(PANEL)
    owner = await site.owner()
    first, second = (await owner.post("/owner/invitations", json={"count": 2})).json()["invitations"]
    (shared,) = (await owner.post("/owner/invitations", json={"shared": True})).json()["invitations"]

    async def joins(invitation):
        return (
            await site.client().post("/participants", json={"consent": True, "invitation": invitation})
        ).is_success

    assert all([await joins(each) for each in (first, first, shared, shared)])
    assert len(site.study.participants) == 3
    await owner.post("/owner/revocations", json={"invitation": second})
    grants = (await owner.get("/owner/grants")).json()
    assert [(each["kind"], each["links"]) for each in grants] == [("shared", 1), ("personal", 1)]
    await owner.delete(f"/owner/grants/{grants[0]['id']}")
    assert [await joins(each) for each in (first, second, shared)] == [True, False, False]
    own_token = owner.headers["authorization"].removeprefix("Bearer ")
    assert "not one of" in problem(await owner.post("/owner/revocations", json={"invitation": own_token}))


@pytest.mark.parametrize("path", ["status", "spreadsheet", "deletion"])
async def test_an_owners_form_from_another_site_is_ignored(site, signed_in, path):
    sent = {"status": "closed", "confirm": "bmi"}
    response = await (await signed_in("bmi")).post(
        f"/s/bmi/owner/{path}", data=sent, headers={"Sec-Fetch-Site": "cross-site"}
    )
    assert "another site" in problem(response)
    assert site.replica.studies.get("bmi").status == "open"


async def test_signing_out_leaves_a_shared_browser_without_access(site, signed_in):
    browser = await signed_in("bmi")
    assert (await browser.get("/s/bmi/owner")).status_code == 200
    await browser.post("/s/bmi/owner/logout")
    assert (await browser.get("/s/bmi/owner")).status_code == 401
