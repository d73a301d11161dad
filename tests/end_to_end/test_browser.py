"""The whole loop in Chromium, at a phone's width."""

from playwright.sync_api import expect

from hunchwork.templates import template_text
from tests.end_to_end.crowd import LENIENT, SITTING, take_part
from tests.end_to_end.deployment import eventually
from tests.pages.chromium import click, press


def join(page, **fields):
    page.get_by_label("I have read this").check()
    page.get_by_role("button", name="Join the study").click()
    for name, value in fields.items():
        page.locator(f"[name={name}]").fill(value)
    press(page, "Enter")


def test_a_hunch_goes_from_one_browser_to_the_top_of_the_ranking(embedded, new_page):
    embedded.start(template_text("bmi") + LENIENT)
    author = new_page(embedded.url)
    join(author, height_cm="180", weight_kg="97,2")
    expect(author.locator("#actual")).to_have_text("30")
    click(author, "link", "Propose")
    author.get_by_label("Your question").fill(SITTING["text"])
    author.get_by_label("A number").check()
    for name, value in {"unit": "hours", "min": "0", "max": "24", "answer_number": "10"}.items():
        author.locator(f"[name={name}]").fill(value)
    click(author, "button", "Propose")

    owner = new_page(embedded.login_link)
    assert "token" not in owner.url
    owner.goto(f"{embedded.page}/owner/queue")
    expect(owner.get_by_role("heading", name=SITTING["text"])).to_be_visible()
    click(owner, "button", "Accept")
    author.reload()
    expect(author.locator(".badge")).to_have_text("Accepted")
    take_part(embedded, 99)
    eventually(lambda: embedded.model()["examples"] == 100)

    other = new_page(embedded.page)
    join(other, height_ft="5", height_in="10", weight_lb="160")
    for _ in range(3):
        if SITTING["text"] not in other.locator("h1").inner_text():
            click(other, "button", "Skip")
            continue
        other.keyboard.type("25")
        press(other, "Enter")
        expect(other.get_by_role("alert")).to_have_text("The answer must be between 0 and 24, not 25.")
        other.get_by_label("Your answer").fill("3")
        press(other, "Enter")
    expect(other.locator("h1")).to_have_text("That is every question for now")
    sitting_little = float(other.locator("#predicted").inner_text())

    click(other, "link", "My answers")
    click(other, "link", f"Change {SITTING['text']}")
    other.get_by_label("Your answer").fill("13")
    press(other, "Enter")
    expect(other.locator("#answers")).to_contain_text("13 hours")
    assert float(other.locator("#predicted").inner_text()) > sitting_little + 3

    click(other, "link", "Results")
    expect(other.locator("#ranking li").first).to_contain_text(f"{SITTING['text']} Holds")
    for page in (author, owner, other):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
