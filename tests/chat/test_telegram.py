import asyncio
import itertools
import logging

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hunchwork_gateway.chat.conversation import Conversation
from hunchwork_gateway.chat.messages import Heard, Message
from hunchwork_gateway.chat.switchboard import ABANDONED_MS
from hunchwork_gateway.chat.telegram import api
from hunchwork_gateway.chat.telegram.api import BotApi, split
from hunchwork_gateway.chat.telegram.bot import Bot
from hunchwork_gateway.ownership import issue_invitations
from hunchwork_gateway.participation.common import CommonParticipation
from hunchwork_gateway.reminders.outreach import Outreach
from hunchwork_shared.errors import Unavailable
from tests.chat.bot_api import TOKEN
from tests.chat.world import SURVEY, until, with_rules

ANN, BOB = 7_001_002_003, 7_004_005_006
# Any text that fits the first question would fit the second too.
TWO_NUMBERS = SURVEY.replace('type = "yes_no"', 'type = "number"')


@pytest.fixture
async def http():
    async with httpx.AsyncClient(trust_env=False, verify=False) as client:
        yield client


@pytest.fixture
async def launch(world, telegram, http):
    """Start a bot on a gateway that knows only what is in the log."""
    bots = []

    async def launch(webhook_base=None):
        gateway = world.new_gateway()
        await gateway.replica.catch_up()
        bot = Bot(gateway, BotApi(http, telegram.url, TOKEN), webhook_base)
        bot.task = world.start(bot.run())
        bots.append(bot)
        await until(lambda: bot.username)
        return bot

    yield launch
    # Before their HTTP client is closed under them.
    for bot in bots:
        await kill(bot)


async def kill(bot):
    bot.task.cancel()
    await asyncio.wait([bot.task])


async def talk(telegram, chat, *texts):
    for text in texts:
        before = len(telegram.sent[chat])
        telegram.type(chat, text)
        await until(lambda before=before: len(telegram.sent[chat]) > before)
    return telegram.sent[chat][-1]


async def told(telegram, chat, words):
    return await until(lambda: [each for each in telegram.sent[chat][-1:] if words in each["text"]])


async def rest(bot):
    await until(lambda: not bot.switchboard._senders)


async def test_a_deep_link_with_the_longest_ids_and_terms_fits_telegrams_limits(
    world, telegram, launch, caplog
):
    caplog.set_level(logging.DEBUG)
    text = SURVEY.replace('"bmi"', f'"{"s" * 40}"').replace('"dog"', f'"{"d" * 32}"')
    study = await world.serve(
        with_rules(text, f'joining = "invitation"\nconsent = "{"Terms 🙂 *x* " * 900}"')
    )
    (invitation,) = await issue_invitations(world.gateway.replica, study.id, 1)
    start = (await launch()).link(invitation).removeprefix("https://t.me/hunch_bot?start=")
    assert len(start) <= 64
    telegram.type(-BOB, "/start", "group")
    telegram.deliver(message={"of": "a shape not seen before"})
    telegram.type(ANN, f"/start {start}")
    telegram.press(*await told(telegram, ANN, "Do you agree?"), "I agree")
    await told(telegram, ANN, "BMI")
    telegram.press(await talk(telegram, ANN, None, "25", "3"), "Yes")
    await told(telegram, ANN, "I sleep well")
    await until(lambda: len(telegram.answered) == 2)

    assert world.answers() == {"cooking": 3, "d" * 32: 1}
    assert "".join(each["text"] for each in telegram.sent[ANN]).count("🙂") == 900
    assert list(telegram.attempts) == [ANN]
    for secret in (TOKEN, str(ANN)):
        assert secret not in world.stored + caplog.text


async def test_a_crash_between_an_answer_and_the_state_counts_it_once(world, telegram, launch, monkeypatch):
    await world.serve(TWO_NUMBERS)
    bot = await launch()
    await talk(telegram, ANN, "hi", "yes", "25")
    await rest(bot)
    with monkeypatch.context() as patch:
        patch.setattr(Conversation, "save", lambda _: asyncio.Future())
        telegram.type(ANN, "3")
        await until(world.answers)
        await kill(bot)
    telegram.type(ANN, "3")  # having heard nothing, she says it again

    await launch()
    await told(telegram, ANN, "not recorded")
    assert (world.answers(), len(world.study.ledger.rows)) == ({"cooking": 3}, 1)
    await talk(telegram, ANN, "2")
    assert world.answers() == {"cooking": 3, "dog": 2}


async def test_a_restart_sends_what_was_owed_and_drops_what_was_heard(world, telegram, launch):
    await world.serve(TWO_NUMBERS)
    bot = await launch()
    await talk(telegram, ANN, "hi", "yes", "25")
    telegram.floods[ANN] = 600
    update = telegram.type(ANN, "3")
    await until(lambda: not telegram.floods and not telegram.pending)
    await kill(bot)

    bot = await launch()
    await told(telegram, ANN, "Noted: 3")
    await rest(bot)
    await kill(bot)
    telegram.pending.append(update)  # as if its confirmation had been lost
    bot = await launch()
    await until(lambda: not telegram.pending)
    await rest(bot)
    assert (len(telegram.sent[ANN]), world.answers()) == (4, {"cooking": 3})


async def test_consent_survives_a_restart_and_a_crash_while_joining(world, telegram, launch, monkeypatch):
    await world.serve()
    bot = await launch()
    terms = await talk(telegram, ANN, "hi")
    with monkeypatch.context() as patch:
        patch.setattr(CommonParticipation, "give_contact", lambda *_: asyncio.Future())
        telegram.press(terms, "I agree")
        await until(lambda: world.study.participants)
        await kill(bot)
    await launch()
    await told(telegram, ANN, "BMI")
    assert len(world.study.participants) == 1


async def test_an_update_waits_for_the_log_to_come_back(world, telegram, launch, monkeypatch, caplog):
    await world.serve()
    await launch()
    await talk(telegram, ANN, "hi", "yes", "25")

    async def down(*_):
        raise Unavailable("The log is down.")

    with monkeypatch.context() as patch:
        patch.setattr(world.log, "append", down)
        telegram.type(ANN, "3")
        await until(lambda: "will be read again" in caplog.text)
    await told(telegram, ANN, "Noted: 3")
    assert (world.answers(), len(telegram.sent[ANN])) == ({"cooking": 3}, 4)


async def test_a_chat_told_to_wait_holds_up_nobody_and_piles_nothing_up(world, telegram, launch):
    await world.serve()
    bot = await launch()
    await talk(telegram, ANN, "hi", "yes")
    telegram.floods[ANN] = 600
    for _ in range(45):
        telegram.type(ANN, "help")
    assert "How many days" in (await talk(telegram, BOB, "hi", "yes", "25"))["text"]
    assert len(telegram.attempts[ANN]) == 3
    await kill(bot)
    await rest(await launch())
    await told(telegram, ANN, "You can also say")
    assert len(telegram.sent[ANN]) == 3


async def test_messages_keep_their_distance_and_wait_out_a_429(telegram, http, monkeypatch):
    monkeypatch.setattr(api, "CHAT_GAP_S", 0.2)
    monkeypatch.setattr(api, "OVERALL_GAP_S", 0.05)
    bot_api, telegram.floods[ANN] = BotApi(http, telegram.url, TOKEN), 1
    for _ in range(2):
        await bot_api.send(str(ANN), Message("Hello"))
    refused, first, second = telegram.attempts.pop(ANN)
    assert (first - refused > 0.99, second - first > 0.19, len(telegram.sent[ANN])) == (True, True, 2)
    await asyncio.gather(*(bot_api.send(str(chat), Message("Hello")) for chat in range(8)))
    assert max(times[0] for times in telegram.attempts.values()) - second > 0.34


@pytest.mark.parametrize("telegram_says_so", [False, True])
async def test_a_blocked_bot_stops_writing(world, telegram, launch, telegram_says_so):
    await world.serve()
    bot = await launch()
    await talk(telegram, ANN, "hi", "yes", "reminders on")
    telegram.blocked.add(ANN)
    if telegram_says_so:
        change = {"chat": {"id": ANN, "type": "private"}, "new_chat_member": {"status": "kicked"}}
        telegram.deliver(my_chat_member=change)
    else:
        telegram.type(ANN, "25")
    await until(lambda: [each for each in world.study.preferences.values() if each.reminders is None])
    await rest(bot)
    await kill(bot)
    await launch()
    await talk(telegram, BOB, "hi")
    assert len(telegram.attempts[ANN]) == 3 + (not telegram_says_so)
    telegram.blocked.clear()
    assert "Stopped" not in (await talk(telegram, ANN, "/start"))["text"]


async def test_two_pollers_survive_their_conflict_and_count_a_reply_once(world, telegram, launch):
    await world.serve(TWO_NUMBERS)
    first = await launch()
    await talk(telegram, ANN, "hi", "yes", "25")
    await rest(first)
    await launch()
    await until(lambda: telegram.conflicts >= 3)
    await talk(telegram, ANN, "3")
    await until(lambda: not telegram.pending)
    assert (world.answers(), len(world.study.ledger.rows)) == ({"cooking": 3}, 1)


async def test_update_ids_may_start_afresh_after_a_quiet_week(world, telegram, launch, monkeypatch):
    monkeypatch.setattr("hunchwork_gateway.chat.telegram.bot.POLL_S", 0.02)
    await world.serve()
    await launch()
    await talk(telegram, ANN, "hi", "yes", "25")
    for _ in range(3):
        await until(lambda poller=telegram.poller: telegram.poller is not poller)
    telegram.update_ids = itertools.count(1)
    await talk(telegram, ANN, "3")
    assert world.answers() == {"cooking": 3}


async def test_a_webhook_needs_its_secret_and_drops_repeats(world, telegram, launch):
    await world.serve(TWO_NUMBERS)
    bot = await launch("https://study.example.org")
    (url, secret), site = telegram.webhook, world.browser(Outreach(world.gateway, bot))

    async def post(update, secret=secret):
        response = await site.post(url, json=update, headers={"X-Telegram-Bot-Api-Secret-Token": secret})
        await rest(bot)
        return response.status_code

    assert [await post(telegram.type(ANN, "hi"), wrong) for wrong in ("", "guess")] == [403, 403]
    assert (await post({"update_id": "x"}), telegram.attempts) == (422, {})
    for text in ("hi", "yes", "25", "3"):
        update = telegram.type(ANN, text)
        assert [await post(update), await post(update)] == [200, 200]
    assert (world.answers(), len(telegram.sent[ANN])) == ({"cooking": 3}, 4)


async def test_errors_name_neither_the_token_nor_the_chat(telegram, http):
    telegram.sendMessage = lambda **_: (502, f"no route to {TOKEN} for {ANN}")
    for token in (TOKEN, "99:wrong"):
        with pytest.raises(Unavailable) as caught:
            await BotApi(http, telegram.url, token).send(str(ANN), Message("Hello"))
        assert [secret for secret in (token, str(ANN)) if secret in repr(caught.value)] == []
        assert caught.value.__context__ is None


@given(st.lists(st.tuples(st.sampled_from(["a", "word ", "🙂", "\n"]), st.integers(1, 3000)), max_size=6))
def test_long_text_is_split_without_loss(runs):
    text = "".join(piece * times for piece, times in runs)
    pieces = list(split(text))
    assert all(piece.strip() and len(piece.encode("utf-16-le")) <= 8192 for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


async def test_a_message_that_another_gateway_abandoned_is_sent_though_the_study_stands_still(
    world, telegram, launch
):
    await world.serve()
    first = await launch("https://study.example.org")

    async def hear(number, text):
        place = next(telegram.message_ids)
        await first.switchboard.hear(str(ANN), Heard(text, id=number, position=place))

    for number, text in enumerate(("hi", "yes")):
        await hear(number, text)
        await rest(first)
    watches = (await launch("https://study.example.org")).switchboard._watches
    world.skipped_ms += ABANDONED_MS // 2
    telegram.floods[ANN] = 600
    await hear(2, "25")
    await until(lambda: not telegram.floods)
    await kill(first)

    world.skipped_ms += ABANDONED_MS // 2
    await until(lambda: watches["bmi"].has_unfinished)
    world.skipped_ms += ABANDONED_MS
    await told(telegram, ANN, "How many days")
