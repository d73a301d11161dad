import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect

from hunchwork_gateway.reminders.by_email import Key
from hunchwork_shared.codec import encode
from hunchwork_shared.sealing import Sealer
from tests.chat.test_panel import OPEN_PANEL
from tests.chat.test_reminders import Mailbox
from tests.chat.world import SURVEY
from tests.end_to_end.deployment import Deployment
from tests.infra.ports import free_port
from tests.pages.chromium import assert_accessible, click

SECRET, PATIENCE_MS = "s" * 32, 60_000


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A survey and a panel, and a mail server."""
    mail = Controller(Mailbox(), hostname="127.0.0.1", port=free_port(), ready_timeout=60)
    mail.start()
    with Deployment(tmp_path_factory.mktemp("chat")) as site:
        site.settings |= {
            "SECRET": SECRET,
            "SMTP": f"smtp://127.0.0.1:{mail.port}",
            "SMTP_TLS": "off",
            "MAIL_FROM": "study@example.org",
            "PUBLIC_URL": "http://localhost",
        }
        (site.folder / "panel.toml").write_text(OPEN_PANEL)
        site.files.append("panel.toml")
        site.mailbox = mail.handler
        yield site.start(SURVEY)
    mail.stop()


def reply(page, then, text=None, button=None):
    if text:
        page.get_by_label("Your message").fill(text)
        page.keyboard.press("Enter")
    else:
        page.get_by_role("button", name=button, exact=True).click()
    expect(page.locator("#prompt")).to_contain_text(then, timeout=PATIENCE_MS)


@pytest.mark.parametrize("scripts", [False, True])
def test_the_chat_on_a_phone(site, new_page, scripts):
    page, loads = new_page(f"{site.url}/s/bmi/chat", java_script_enabled=scripts), []
    page.on("framenavigated", lambda frame: loads.append(frame.url))
    reply(page, "BMI", button="I agree")
    reply(page, "How many days", text="24,5")
    reply(page, "dog", text="about 3")
    reply(page, "I sleep well", button="Yes")
    expect(page.locator(".theirs")).to_have_text(["You: about 3", "You: Yes"])
    expect(page.locator("#prompt")).to_be_in_viewport()
    assert len(loads) == (0 if scripts else 4)
    if scripts:
        expect(page.locator("#news")).to_have_text("Noted: Yes I sleep well.")
        expect(page.locator("#prompt")).to_be_focused()
        assert_accessible(page)


def test_a_waiting_members_task_appears_by_itself(site, new_page):
    page = new_page(f"{site.url}/s/cars/chat")
    assert_accessible(page)
    reply(page, "no task for you", button="I agree")
    for _ in range(4):
        site.http.post(f"{site.url}/api/v1/studies/cars/participants", json={"consent": True})
    expect(page.locator("#prompt")).to_contain_text("Car number 10", timeout=PATIENCE_MS)


def test_email_is_confirmed_and_opening_the_link_to_stop_is_the_only_step(site, new_page):
    joined = site.http.post(f"{site.url}/api/v1/studies/bmi/participants", json={"consent": True}).json()
    page = new_page(f"{site.url}/healthz")
    page.context.add_cookies([{"name": "hunchwork_participant", "value": joined["token"], "url": site.url}])
    page.goto(f"{site.url}/s/bmi/reminders")
    page.get_by_label("Email address").fill("ann@example.org")
    click(page, "button", "Remind me by email")
    assert_accessible(page)
    page.goto(site.mailbox.links()[0].replace("http://localhost", site.url))
    assert_accessible(page)
    click(page, "button", "Remind me by email")
    expect(page.get_by_role("status")).to_have_text("Reminders go to ann@example.org.")

    key = Sealer((SECRET,)).seal(encode(Key("stop", "bmi", joined["participant"], 0, 0)).decode())
    page = new_page(f"{site.url}/s/bmi/reminders/stop?key={key}")
    expect(page.get_by_role("status")).to_have_text("Reminders are off.", timeout=PATIENCE_MS)
