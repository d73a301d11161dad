import asyncio
import re
import ssl
from contextlib import asynccontextmanager
from email import message_from_bytes, policy
from types import SimpleNamespace

import pytest
import trustme
from aiosmtpd.smtp import SMTP, AuthResult

from hunchwork.running.messaging import open_outreach
from hunchwork.settings import Messaging
from hunchwork_gateway.reminders.by_email import DAY_MS, EmailReminders
from hunchwork_gateway.reminders.due import GRACE_MS, Agenda
from hunchwork_gateway.reminders.mail import Mailer
from hunchwork_gateway.reminders.outreach import Outreach
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_scheduler.survey import ALWAYS_SHOWN, PEOPLE_PER_QUESTION_SHOWN
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Invalid, Unavailable
from hunchwork_shared.questions import Question
from hunchwork_shared.stores import snapshot_key
from tests.chat.test_panel import assign, waiting_member
from tests.chat.test_web import chat
from tests.chat.world import SURVEY, until

ADDRESS, SENDER, SETTINGS = "ann@example.org", "Study <study@example.org>", "/s/bmi/reminders"


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        self.envelope = envelope
        return "250 OK"

    def links(self):
        return re.findall(r"http://\S+", self[-1].get_content())


@asynccontextmanager
async def smtp_server(implicit_tls=None, **options):
    mailbox = Mailbox()
    async with await asyncio.get_running_loop().create_server(
        lambda: SMTP(mailbox, hostname="mail", **options), "127.0.0.1", 0, ssl=implicit_tls
    ) as server:
        mailbox.host = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield mailbox


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """The TLS context of a server whose certificate is trusted once `trust` is called."""
    issuer, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    issuer.issue_cert("127.0.0.1").configure_cert(context)
    issuer.cert_pem.write_to_path(tmp_path / "ca.pem")
    return SimpleNamespace(
        context=context, trust=lambda: monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    )


@pytest.fixture
async def mailbox():
    async with smtp_server() as mailbox:
        yield mailbox


def by_email(gateway, mailbox, tls=False):
    mailer = Mailer(f"smtp://{mailbox.host}", SENDER, tls)
    return Outreach(gateway, email=EmailReminders(gateway, mailer, "http://site"))


async def asking(world, mailbox, text=SURVEY, **options):
    """Someone who has joined, and asked for reminders by email."""
    await world.serve(text)
    browser = world.browser(by_email(world.gateway, mailbox), **options)
    await chat(browser, "yes", "25")
    assert (await browser.post(SETTINGS, data={"email": ADDRESS})).url.query == b"sent"
    return browser


async def pose(world):
    world.skipped_ms += 1_000
    name = f"new{len(world.study.columns)}"
    await world.record(
        world.author().defines_question(0, Question(id=name, text=name, type="yes_no"), "browser")
    )
    world.skipped_ms += GRACE_MS


async def test_an_address_is_confirmed_then_reminded_once_a_day_of_what_is_new(world, mailbox):
    browser = await asking(world, mailbox)
    (confirmation,) = mailbox.links()
    await browser.get(confirmation)
    assert (world.study.contacts, world.study.preferences) == ({}, {})
    await browser.post(confirmation)
    assert ADDRESS in (await browser.get(SETTINGS)).text
    assert ADDRESS not in world.stored

    async def reminders_sent():
        """By three gateways at once, each just started."""
        gateways = [world.new_gateway() for _ in range(3)]
        for gateway in gateways:
            await gateway.replica.catch_up()
        await asyncio.gather(*(by_email(gateway, mailbox).remind_all() for gateway in gateways))
        return len(mailbox) - 1

    world.skipped_ms += DAY_MS
    assert await reminders_sent() == 0
    await pose(world)
    assert [await reminders_sent(), await reminders_sent()] == [1, 1]
    await pose(world)
    assert await reminders_sent() == 1
    world.skipped_ms += DAY_MS
    assert await reminders_sent() == 2
    world.skipped_ms += DAY_MS
    assert await reminders_sent() == 2
    await pose(world)
    await world.record(world.author().sets_status(0, "paused"))
    assert await reminders_sent() == 2
    await world.record(world.author().sets_status(1, "open"))
    await chat(browser, *["skip"] * 7)
    assert await reminders_sent() == 2


async def test_a_reminders_links_bring_them_back_and_stop_it(world, mailbox):
    browser = await asking(world, mailbox, headers={"Accept-Language": "es"})
    (confirmation,) = mailbox.links()
    await browser.post(confirmation)
    await pose(world)
    await by_email(world.gateway, mailbox).remind_all()
    (back, stop), mail, elsewhere = mailbox.links(), mailbox[-1], world.browser()
    assert mail["Subject"] == "Hay algo nuevo para ti en «What predicts body mass index?»."
    assert f"List-Unsubscribe: <{stop}>\r\n".encode() in mailbox.envelope.content
    assert (await elsewhere.post(stop.replace("/stop", "/back"))).status_code == 404
    assert "How many days" in (await elsewhere.post(back)).text

    await world.browser().get(stop)
    (person,) = world.study.participants
    assert world.study.preferences[person].reminders == "email"
    world.skipped_ms += 100 * DAY_MS
    one_click = {"content": mail["List-Unsubscribe-Post"], "headers": {"Origin": "https://mail.example.org"}}
    assert (await world.browser().post(stop, **one_click)).status_code == 200
    assert (world.study.preferences[person].reminders, world.study.contacts[person, "email"].sealed) == (
        None,
        None,
    )
    world.skipped_ms -= 100 * DAY_MS
    assert [(await browser.post(link)).status_code for link in (confirmation, back)] == [404, 404]


async def test_a_mail_server_without_tls_is_refused_and_costs_nobody_their_reminder(world, mailbox):
    await (await asking(world, mailbox)).post(*mailbox.links())
    await pose(world)
    await by_email(world.gateway, mailbox, tls=True).remind_all()  # which this server does not offer
    assert (len(mailbox), world.study.reminders) == (1, {})
    await by_email(world.gateway, mailbox).remind_all()
    assert len(mailbox) == 2


async def test_confirmations_are_limited_expire_and_take_no_extra_header(world, mailbox):
    title = "Sleep\\r\\nBcc: a@example.org =?utf-8?q?=0D=0ACc:_b@example.org?="
    browser = await asking(world, mailbox, SURVEY.replace("What predicts body mass index?", title))
    assert (mailbox.envelope.rcpt_tos, mailbox[0]["Bcc"], mailbox[0]["Cc"]) == ([ADDRESS], None, None)
    for address in (
        f"{ADDRESS}\r\nBcc: b@example.org",
        f"{ADDRESS}, b@example.org",
        f"Ann <{ADDRESS}>",
        "ann",
    ):
        assert (await browser.post(SETTINGS, data={"email": address})).status_code == 422

    async def ask(*addresses):
        return [(await browser.post(SETTINGS, data={"email": each})).status_code for each in addresses]

    assert await ask("Ann+1@example.org", "a.nn@example.org", "bob@example.org") == [200, 200, 429]
    browser.cookies.clear()
    await chat(browser, "yes")
    assert await ask(ADDRESS, "bob@example.org") == [429, 200]
    world.skipped_ms += 2 * DAY_MS
    assert (await browser.post(*mailbox.links())).status_code == 404


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
async def test_mail_goes_only_over_tls_that_is_verified(authority, scheme):
    logins = []

    def authenticate(server, session, envelope, mechanism, login):
        logins.append(login.password)
        return AuthResult(success=True)

    tls = {"tls_context" if scheme == "smtp" else "implicit_tls": authority.context}
    async with smtp_server(**tls, authenticator=authenticate, auth_require_tls=False) as mailbox:
        mailer = Mailer(f"{scheme}://study:p%40ss@{mailbox.host}", SENDER)
        with pytest.raises(Unavailable, match="SSLCertVerificationError"):
            await mailer.send(ADDRESS, "Hello", "Hello")
        authority.trust()
        await mailer.send(ADDRESS, "Hello", "Hello")
    assert (logins, len(mailbox)) == ([b"p@ss"], 1)


async def test_a_panel_member_is_reminded_on_telegram_of_a_task_that_waits(world):
    ann = await waiting_member(world)
    await ann.say("reminders", "yes")
    world.skipped_ms += 1_000
    outreach = Outreach(world.gateway, bot=SimpleNamespace(switchboard=ann.wire.switchboard))
    task, _ = await assign(world, ann, "answer", "mine", "miles")
    await outreach.remind_all()
    assert world.study.reminders == {}
    world.skipped_ms += GRACE_MS
    await world.schedule()
    assert task.status == "expired"
    await outreach.remind_all()
    await until(lambda: "something new" in ann.inbox[-1].text)
    assert "Reminders are off" in await ann.press("Stop reminders")
    assert world.study.preferences[task.participant].reminders is None


async def test_someone_who_joined_on_the_web_links_their_telegram_chat(world):
    await world.serve()
    ann = world.person()
    browser = world.browser(
        Outreach(world.gateway, bot=SimpleNamespace(username="b", link="?start={}".format))
    )
    await chat(browser, "yes", "25")
    (token,) = re.findall(r"\?start=([\w-]+)", (await browser.post(SETTINGS, data={"telegram": ""})).text)
    assert "Shall I remind you" in await ann.say(f"/start {token}")
    await ann.say("yes", "3")
    assert "Reminders go to Telegram" in (await browser.get(SETTINGS)).text
    assert world.answers() == {"cooking": 3}
    world.skipped_ms += DAY_MS
    assert "not valid" in await world.person().say(f"/start {token}")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"smtp": "smtp://127.0.0.1", "public_url": None}, "--public-url"),
        ({"smtp": "smtp://127.0.0.1", "mail_from": None}, "--mail-from"),
        ({"smtp": "127.0.0.1:25"}, "must look like"),
        ({"smtp": "smtp://a:hunter2@127.0.0.1:port"}, "must look like"),
        ({"smtp": "smtp://a:hunter2@127.0.0.1", "smtp_tls": False}, "in the clear"),
        ({"telegram_webhook": True}, "--telegram-token"),
        ({"telegram_token": "hunter2"}, "BotFather"),
    ],
)
async def test_settings_that_cannot_work_are_refused_at_the_start(world, settings, cause):
    given = Messaging(**{"public_url": "https://study.example.org", "mail_from": SENDER} | settings)
    with pytest.raises(Invalid, match=cause) as refusal:
        async with open_outreach(world.gateway, given):
            pass
    assert "hunter2" not in f"{refusal.value}{given}"


async def test_one_gateways_rounds_look_at_a_person_only_when_there_is_news_or_they_are_due(
    world, mailbox, monkeypatch
):
    browser = await asking(world, mailbox)
    await browser.post(*mailbox.links())
    outreach, looks, due_ms = by_email(world.gateway, mailbox), [], Agenda._due_ms
    monkeypatch.setattr(Agenda, "_due_ms", lambda *given: looks.append(given) or due_ms(*given))

    async def after_rounds():
        """The reminders sent so far, and whether these rounds looked at anyone."""
        looks.clear()
        for _ in range(3):
            await outreach.remind_all()
        return len(mailbox) - 1, bool(looks)

    await after_rounds()
    await chat(browser, "3")
    assert await after_rounds() == (0, False)
    await pose(world)
    with monkeypatch.context() as patch:
        patch.setattr(outreach.email.mailer, "_tls", True)  # which this server does not offer
        assert await after_rounds() == (0, True)
    assert await after_rounds() == (1, True)
    await pose(world)
    assert [await after_rounds(), await after_rounds()] == [(1, True), (1, False)]
    world.skipped_ms += DAY_MS
    assert [await after_rounds(), await after_rounds()] == [(2, True), (2, False)]


async def test_a_round_stops_when_its_study_closes(world):
    await world.serve()
    for _ in range(3):
        await (await world.member()).prefer(False, "telegram")
    await pose(world)

    async def close(study, participant):
        await world.record(world.author().sets_status(study.status_changes, "closed"))

    await Outreach(world.gateway, bot=SimpleNamespace(switchboard=SimpleNamespace(remind=close))).remind_all()
    assert len(world.study.reminders) == 1


async def test_someone_who_had_seen_enough_is_reminded_once_a_larger_crowd_is_shown_more(world, mailbox):
    async def answering(most):
        me = await world.member()
        await world.record(world.author(me.participant.id).reports(0, 25.0))
        for question in list(world.study.columns)[:most]:
            await me.reply(me.task_for(question).id, None)
        return me

    async def reminders():
        routing = SCHEDULER.owed(world.study, world.now_ms()).snapshot
        await world.store.put(snapshot_key("bmi", SCHEDULER.name), routing.position, encode(routing))
        await world.gateway.published.refresh()
        await outreach.remind_all()
        return len(mailbox)

    await world.serve()
    outreach = by_email(world.gateway, mailbox)
    for _ in range(ALWAYS_SHOWN):
        await pose(world)
    me = await answering(None)
    await me.give_contact("email", ADDRESS)
    await me.prefer(False, "email")
    await pose(world)
    assert await reminders() == 0
    for _ in range((ALWAYS_SHOWN + 1) * PEOPLE_PER_QUESTION_SHOWN):
        await answering(1)
    assert await reminders() == 1
