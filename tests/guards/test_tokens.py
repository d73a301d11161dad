"""Tokens can be revoked, and the log gives none away."""

import base64
import re

import pytest

from hunchwork_gateway.gateway import NotSignedIn
from hunchwork_gateway.ownership import access, issue_owner_token
from hunchwork_gateway.ownership.administration import Administration
from hunchwork_shared.events import DEPLOYMENT
from tests.guards.stage import API, PAGES, staged


async def status(stage, route, token):
    return (await stage.call(route, token)).status_code


async def test_a_participant_revokes_this_token_or_all_the_others(survey):
    first, someone_else = survey.tokens["participant"], await survey.join()
    second, third = [(await survey.call(f"POST {API}/me/tokens", first)).json()["token"] for _ in range(2)]

    async def working():
        tokens = (first, second, third, someone_else)
        return [await status(survey, f"GET {API}/me", token) == 200 for token in tokens]

    await survey.call(f"DELETE {API}/me/tokens/current", third)
    assert await working() == [True, True, False, True]
    for _ in range(2):
        assert await status(survey, f"POST {API}/me/revocations", second) == 200
        assert await working() == [False, True, False, True]
    assert await status(survey, f"GET {PAGES}/resume", first) == 403


async def test_an_erased_participants_token_is_dead(survey):
    assert await status(survey, f"DELETE {API}/me", survey.tokens["participant"]) == 200
    assert await status(survey, f"GET {API}/me", survey.tokens["participant"]) == 401


@pytest.mark.parametrize(
    ("role", "route"), [("owner", f"GET {API}/owner/study"), ("administrator", "GET /admin")]
)
async def test_a_new_login_can_revoke_the_earlier_ones(survey, role, route):
    holder = DEPLOYMENT if role == "administrator" else survey.study.id
    later = await issue_owner_token(survey.replica, holder, revoke_others=True)
    assert [await status(survey, route, token) for token in (survey.tokens[role], later)] == [401, 200]


async def test_the_owner_revokes_moderators_and_invitations(survey):
    for grant in access.grants(survey.owner):
        await access.revoke(survey.owner, grant.id)
    assert await status(survey, f"GET {API}/owner/queue", survey.tokens["moderator"]) == 401
    joining = {"consent": True, "invitation": survey.tokens["invitee"]}
    assert (await survey.call(f"POST {API}/participants", None, json=joining)).status_code == 403


async def test_nothing_in_the_log_is_a_token(kind):
    async with staged(kind) as stage:
        await stage.call(f"GET {PAGES}/chat", stage.tokens["participant"])
        stored = stage.stored
        for role, token in stage.tokens.items():
            if role not in ("stranger", "reader of the log"):
                assert len(base64.urlsafe_b64decode(token + "=")) == 32
                assert token[:12] not in stored
        words = set(re.findall(r"[\w-]+", stored))
        assert stage.tokens["reader of the log"] in words
        for word in words:
            with pytest.raises(NotSignedIn):
                await stage.gateway.actor(stage.study, word)
            with pytest.raises(NotSignedIn):
                await Administration.of(stage.gateway, word)


async def test_only_an_invitation_invites(kind):
    async with staged(kind, 'joining = "invitation"') as stage:
        joined = set()
        for role, token in stage.tokens.items():
            response = await stage.call(
                f"POST {API}/participants", None, json={"consent": True, "invitation": token}
            )
            joined |= {role} if response.is_success else set()
        assert joined == {"invitee"}
