"""The default limits let a crowd in, and keep a script out."""

import asyncio
import html
import re
from collections import Counter
from contextlib import suppress

import pytest

from hunchwork_gateway import rate_limits
from hunchwork_gateway.participation.joining import join
from hunchwork_gateway.rate_limits import DAY_S, HOUR_S, Allowance, RateLimits, TooFast, Writes, network_of
from tests.guards.permissions import WHO_MAY
from tests.guards.stage import API, DEFAULT_LIMITS, PAGES, staged

HALL = 500


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It stands still unless a test moves it, so no allowance comes back on a slow machine."""
    now = {"s": 0}
    monkeypatch.setattr(rate_limits, "monotonic_ns", lambda: now["s"] * 10**9)
    return now


def spent(spend):
    """How often it works before it is refused."""
    for count in range(100_000):
        try:
            spend()
        except TooFast:
            return count
    raise AssertionError("never refused")


async def join_from(stage, address, **more):
    joining = {"consent": True, **more}
    return await stage.client(address=address).post(stage.path(API + "/participants"), json=joining)


def field(page, name):
    found = re.search(rf'name="{name}" value="([^"]*)"', page.text)
    return found and html.unescape(found[1])


async def by_api(stage):
    client, me = stage.client((await join_from(stage, "192.0.2.1")).json()["token"]), stage.path(API + "/me")
    await client.put(me + "/outcome", json={"value": 25})
    for question in stage.study.columns:
        await client.post(me + "/answers", json={"task": f"{question}.0", "value": 1})


async def by_pages(stage):
    client, home = stage.client(), stage.path(PAGES)
    await client.post(home, data={"consent": 0})
    await client.post(home + "/outcome", data={"value": 25})
    for question in stage.study.columns:
        await client.post(home + "/answer", data={"task": f"{question}.0", "value": 1})


async def by_chat(stage):
    client, chat = stage.client(follow_redirects=True), stage.path(PAGES + "/chat")
    page = await client.get(chat)
    replies = {"agree?": "yes", "BMI": "25", "cook": "1", "dog": "yes", "sleep": "1", "work": "Walk"}
    while replies:
        prompt = re.search(r'id="prompt"[^>]*>([^<]*)', page.text)[1]
        reply = replies.pop(next(word for word in replies if word in prompt))
        page = await client.post(chat, data={"asked": field(page, "asked"), "text": reply})


@pytest.mark.parametrize("way", [by_api, by_pages, by_chat])
async def test_a_lecture_hall_behind_one_address_joins_and_finishes(way):
    async with staged(limits=DEFAULT_LIMITS) as stage:
        before = set(stage.study.participants)
        await asyncio.gather(*(way(stage) for _ in range(HALL)))
        hall = [each for name, each in stage.study.participants.items() if name not in before]
        assert Counter(len(stage.study.answers(each)) for each in hall) == {4: HALL}


async def test_every_way_in_spends_one_join_of_the_same_allowance():
    async with staged(limits=RateLimits(joins_per_day=3)) as stage:
        for way in (by_chat, by_pages, by_api):
            await way(stage)
        people, chat = len(stage.study.participants), stage.path(PAGES + "/chat")
        asked = field(await stage.client().get(chat), "asked")
        refusals = [
            await join_from(stage, "192.0.2.1"),
            await stage.client().post(stage.path(PAGES), data={"consent": 0}),
            await stage.client().post(chat, data={"asked": asked, "text": "yes"}),
        ]
        assert {(each.status_code, each.headers["retry-after"]) for each in refusals} == {(429, "28800")}
        assert len(stage.study.participants) == people
        assert (await join_from(stage, "192.0.2.2")).is_success


async def test_a_script_that_runs_all_day_makes_at_most_twice_the_allowance(clock):
    async with staged(limits=DEFAULT_LIMITS) as stage:
        before = len(stage.study.participants)
        for clock["s"] in range(0, DAY_S + 1, HOUR_S):
            with suppress(TooFast):
                for subnet in range(5_000):
                    await join(stage.gateway, stage.study, network_of(f"2001:db8:1:{subnet:x}::1"), "api")
        assert len(stage.study.participants) - before == 2 * DEFAULT_LIMITS.joins_per_day < 2_000


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("2001:db8:1::1", "2001:db8:1:ffff::2", 429),
        ("2001:db8:1::1", "2001:db8:2::1", 200),
        ("192.0.2.1", "::ffff:192.0.2.1", 429),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", 200),
        ("fe80::1%a", "fe80::1%b", 429),
    ],
)
async def test_addresses_are_counted_by_network(first, second, status):
    async with staged(limits=RateLimits(joins_per_day=1)) as stage:
        assert [(await join_from(stage, each)).status_code for each in (first, second)] == [200, status]


async def test_many_networks_together_are_bounded_too():
    async with staged(limits=RateLimits(joins_per_day=1)) as stage:
        statuses = Counter([(await join_from(stage, f"192.0.2.{each}")).status_code for each in range(210)])
        assert statuses == {200: rate_limits.NETWORKS_AT_FULL_RATE, 429: 10}


async def test_people_turned_away_or_invited_by_name_use_up_nobodys_turn():
    rules = {"eligibility": [{"text": "Are you an adult?"}]}
    async with staged(limits=RateLimits(joins_per_day=1)) as stage:
        await stage.call(f"PATCH {API}/owner/rules", stage.tokens["owner"], json=rules)
        attempts = [
            {"eligibility": [False]},
            {"eligibility": [True], "invitation": "wrong"},
            {"eligibility": [True]},
            {"eligibility": [True]},
            {"eligibility": [True], "invitation": stage.tokens["invitee"]},
        ]
        statuses = [(await join_from(stage, "192.0.2.1", **each)).status_code for each in attempts]
        assert statuses == [403, 403, 200, 429, 200]


async def test_a_personal_invitation_cannot_mint_tokens_without_end():
    async with staged(limits=RateLimits(writes_per_minute=5)) as stage:
        invitation = stage.tokens["invitee"]
        joins = [await join_from(stage, f"192.0.2.{each}", invitation=invitation) for each in range(6)]
        link = await stage.client().get(stage.path(PAGES), params={"invitation": invitation})
        assert [each.status_code for each in (*joins, link)] == [200] * 5 + [429] * 2


async def test_a_stranger_who_does_not_join_leaves_nothing_behind(kind):
    async with staged(kind, limits=DEFAULT_LIMITS) as stage:
        stored = stage.stored
        for route in WHO_MAY:
            await stage.call(route, None, data={"text": "hello"})
        assert stage.stored == stored


def test_a_day_of_writing_at_full_speed_is_bounded(clock):
    writes, total = Writes(DEFAULT_LIMITS.writes_per_minute), 0
    for clock["s"] in range(0, DAY_S + 1, 60):
        total += spent(lambda: writes.spend("script"))
    assert total == 2 * DEFAULT_LIMITS.writes_per_minute * rate_limits.MINUTES_AT_FULL_RATE


def test_the_time_to_try_again_is_right(clock):
    allowance = Allowance("things", 4, 60)
    assert spent(lambda: allowance.spend("a")) == 4
    with pytest.raises(TooFast) as refusal:
        allowance.spend("a")
    clock["s"] = refusal.value.retry_after_s - 1
    assert spent(lambda: allowance.spend("a")) == 0
    clock["s"] += 1
    assert spent(lambda: allowance.spend("a")) == 1


def test_callers_are_forgotten_when_there_are_too_many_or_their_allowance_is_whole(clock, monkeypatch):
    monkeypatch.setattr(rate_limits, "MOST_CALLERS", 100)
    allowance = Allowance("things", 4, 60)
    for caller in range(1_000):
        allowance.spend(str(caller))
    assert len(allowance) == 100
    clock["s"] = 15
    allowance.spend("another")
    assert len(allowance) == 1
