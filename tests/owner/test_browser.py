"""An owner runs each kind of study in Chromium, and axe checks every page on the way."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.end_to_end.deployment import Caller, Deployment, eventually
from tests.pages.chromium import DESKTOP, assert_accessible, click, press
from tests.studies.builders import STUDY


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("owner")) as deployment:
        yield deployment.start(STUDY)


@pytest.fixture
def administrator_link(server):
    return re.search(r"Administrator login: +(\S+)", server.output("gateway"))[1]


def go(page, tab):
    with page.expect_navigation():
        page.locator("header nav").get_by_role("link", name=tab).click()


def fill(scope, fields):
    for label, text in fields.items():
        scope.get_by_label(label, exact=True).fill(text)


def join(server, study, **details):
    api = httpx.Client(base_url=f"{server.url}/api/v1/studies/{study}", trust_env=False, timeout=60)
    return Caller(api, api.post("/participants", json={"consent": True, **details}).json()["token"])


def test_an_owner_runs_a_survey_from_start_to_close(server, administrator_link, new_page):
    page = new_page(administrator_link, viewport=DESKTOP)
    assert_accessible(page)
    outcome = {"What is to be predicted?": "Hours of sleep", "Lowest possible": "1", "Highest possible": "16"}
    fill(page.locator(".new-study"), {"Title": "What predicts sleep?", "Short name": "sleep", **outcome})
    click(page, "button", "Create the study")
    assert_accessible(page)
    click(page, "link", "Add a question or two")
    expect(page.get_by_label("Unit")).to_be_hidden()
    page.get_by_label("Type of answer").select_option("number")
    fill(page, {"Question": "How many coffees do you drink a day?", "Lowest possible": "0"})
    click(page, "button", "Add the question")
    assert_accessible(page)
    go(page, "Overview")
    click(page, "button", "Open the study")

    go(page, "Settings")
    click(page, "link", "Joining")
    page.get_by_text("Recruitment platform").click()
    fill(page, {"Sites that may embed the study": "https://example.org", "Completion code": "C0DE"})
    click(page, "button", "Save")
    assert_accessible(page)
    go(page, "Sharing")
    click(page, "button", "Make a shared link")
    assert_accessible(page)
    assert f'<iframe src="{server.url}/s/sleep/embed"' in page.locator("#embed").input_value()
    author = join(
        server, "sleep", invitation=page.locator("#made").input_value().partition("=")[2], recruitment_id="R1"
    )
    author("PUT", "/me/outcome", value=7)
    texts = (
        "Do you nap?",
        "Do you smoke canabis?",
        "Should I buy a new bed?",
        "How many coffees do you drink?",
    )
    kinds = ("yes_no", "yes_no", "yes_no", "number")
    proposals = [
        author("POST", "/me/proposals", text=text, type=kind, answer=1)["id"]
        for text, kind in zip(texts, kinds, strict=True)
    ]
    eventually(lambda: author("GET", f"/me/proposals/{proposals[-1]}")["status"] == "held")

    go(page, "Queue")
    press(page, "j")
    page.keyboard.press("s")
    page.keyboard.press("e")
    page.keyboard.press("Control+a")
    page.keyboard.type("Do you smoke cannabis?")
    press(page, "Enter")
    page.keyboard.press("2")
    assert_accessible(page)
    press(page, "Enter")
    expect(page.locator("#similar")).to_contain_text("a day?")
    page.keyboard.press("m")
    assert_accessible(page)
    press(page, "Enter")
    page.get_by_label("Keyboard shortcuts").uncheck()
    page.keyboard.press("a")
    page.get_by_label("Keyboard shortcuts").check()
    expect(page.locator("#proposal h2")).to_have_text("Do you nap?")
    press(page, "a")
    expect(page.get_by_role("heading", name="Nothing needs a decision")).to_be_visible()
    rulings = [author("GET", f"/me/proposals/{each}") for each in proposals]
    assert [each["status"] for each in rulings] == ["accepted", "accepted", "rejected", "rejected"]
    assert "asks for advice" in str(rulings[2]["reasons"])

    go(page, "Questions")
    expect(page.locator("#questions li", has_text="Do you smoke cannabis?")).to_contain_text("Sensitive")
    click(page, "link", "How many coffees do you drink a day?")
    fill(page, {"Lowest possible": "2"})
    click(page, "button", "Save")
    expect(page.get_by_role("alert")).to_contain_text("set aside 1 answer")
    assert_accessible(page)
    click(page, "button", "Set aside and save")

    go(page, "Participants")
    page.locator("#people input").check()
    click(page, "button", "Exclude selected")
    assert_accessible(page)
    click(page, "button", "Undo")
    click(page, "link", "Recruited")
    assert_accessible(page)
    click(page, "link", "R1")
    assert_accessible(page)
    for section in ("about", "outcome", "ethics", "moderation", "model", "delete"):
        page.goto(f"{server.url}/s/sleep/owner/settings/{section}")
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert_accessible(page)
    go(page, "Overview")
    click(page, "button", "Close the study")
    assert author.http.post("/participants", json={"consent": True}).status_code == 409
    go(page, "Audit")
    expect(page.locator("#audit li").first).to_contain_text("Closed the study")
    assert_accessible(page)


def test_an_owner_runs_a_panel_on_a_phone_with_a_moderator_who_has_no_javascript(
    server, administrator_link, new_page
):
    page = new_page(administrator_link)
    page.get_by_label("What is this used car worth?").check()
    fill(page.locator("form[action$=template]"), {"Short name": "cars"})
    click(page, "button", "Use this template")
    click(page, "button", "Open the study")
    go(page, "Sharing")
    click(page, "button", "Make personal links")
    assert_accessible(page)
    members = [
        join(server, "cars", invitation=link.partition("=")[2])
        for link in page.locator("#made").input_value().split()
    ]
    fill(page, {"Name": "Mia"})
    click(page, "button", "Add a moderator")
    moderator_link = page.locator("#made").input_value()

    def propose_example(number):
        for member in members:
            task = member("GET", "/me/next")["task"]
            if task and task["kind"] == "propose_example":
                described = {
                    "description": f"A red Fiat with {number} doors",
                    "evidence": "Sold for 900",
                    "source": "listing",
                }
                return member("POST", "/me/examples", task=task["id"], **described)
            if task:
                member("POST", "/me/answers", task=task["id"], value=None)
        return None

    for number in (2, 3, 4):
        eventually(lambda number=number: propose_example(number))
    go(page, "Queue")
    assert_accessible(page)
    press(page, "a")
    moderator = new_page(moderator_link, java_script_enabled=False, locale="es-ES")
    click(moderator, "button", "Aceptar")
    moderator.get_by_text("Rechazar, con un motivo").click()
    moderator.get_by_role("radio").first.check()
    click(moderator, "button", "Rechazar")
    expect(moderator.get_by_role("heading", name="No hay nada que decidir")).to_be_visible()

    go(page, "Examples")
    expect(page.get_by_text("A red Fiat")).to_have_count(2)
    page.get_by_label("The case that you want a prediction for").fill("A blue van")
    click(page, "button", "Add the target")
    assert_accessible(page)
    click(page, "link", "See the table so far")
    expect(page.locator("#cells")).to_contain_text("A blue van")
    assert_accessible(page)
    go(page, "Settings")
    click(page, "link", "Panel")
    fill(page, {"People needed to start": "3"})
    click(page, "button", "Save")
    expect(page.get_by_role("alert")).to_contain_text("a whole number (≥ 5)")
    assert_accessible(page)
    fill(page, {"People needed to start": "6"})
    click(page, "button", "Save")
    go(page, "Participants")
    expect(page.locator("#people > li")).to_have_count(7)
    assert_accessible(page)
    go(page, "Overview")
    click(page, "button", "Close the study")
    assert_accessible(page)
    page.goto(f"{server.url}/s/cars/owner/settings/delete")
    fill(page, {"To confirm, type cars": "cars"})
    click(page, "button", "Delete for good")
    assert_accessible(page)
