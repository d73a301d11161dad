from playwright.sync_api import expect

from tests.chat.world import SURVEY, with_rules
from tests.end_to_end.deployment import Deployment
from tests.pages.chromium import assert_accessible


def test_the_chat_on_a_phone_with_and_without_javascript(tmp_path, new_page):
    with Deployment(tmp_path) as deployment:
        deployment.start(with_rules(SURVEY, 'description = "Find out which habits go along with BMI."'))
        for scripts in (False, True):
            page = new_page(f"{deployment.page}/chat", java_script_enabled=scripts)
            loads = []
            page.on("load", lambda page, loads=loads: loads.append(page.url))

            def reply(then, text=None, button=None, page=page):
                if text:
                    page.get_by_label("Your message").fill(text)
                    page.keyboard.press("Enter")
                else:
                    page.get_by_role("button", name=button, exact=True).click()
                expect(page.locator("#prompt")).to_contain_text(then, timeout=60_000)

            if scripts:
                assert_accessible(page)
            reply("BMI", button="I agree")
            reply("How many days", text="24,5")
            reply("dog", text="about 3")
            reply("I sleep well", button="Yes")
            expect(page.locator(".theirs")).to_have_text(["You: 24,5", "You: about 3", "You: Yes"][-2:])
            assert bool(loads) != scripts

        expect(page.locator("#news")).to_have_text("Noted: Yes I sleep well.")
        expect(page.locator("#prompt")).to_be_focused()
        assert_accessible(page)
        page.screenshot(path=tmp_path / "chat.png")
        page.goto(f"{deployment.page}/reminders")
        assert_accessible(page)
