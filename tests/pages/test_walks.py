"""Participants in Chromium. Every page that they pass is checked with axe, in light and dark."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect

from hunchwork.templates import template_text
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_moderation.service import MODERATION
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.authors import Author, now_ms
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from tests.pages.chromium import assert_accessible, browsing, click, press
from tests.pages.crowd import crowd
from tests.pages.stage import staged
from tests.panel.builders import PANEL
from tests.studies.builders import STUDY, author

expect.set_options(timeout=60_000)

SETTINGS = """
support_url = "https://example.org/help"
eligibility = [{ text = "Are you 18 or older?" }]
recruitment = { completion_code = "C0DE", completion_url = "https://example.org/done" }
"""
SENSITIVE = '[[questions]]\nid = "ill"\ntext = "Have you been ill?"\ntype = "yes_no"\nsensitive = true\n'
SURVEY = (
    (STUDY + SENSITIVE)
    .replace("[outcome]", SETTINGS + "[outcome]")
    .replace("type = ", "core = true\ntype = ")
)


def join(page):
    page.get_by_label("I have read this").check()
    click(page, "button", "Join the study")


def type_in(page, text):
    page.locator("[name=value]").fill(text)
    page.locator("[name=value]").focus()
    press(page, "Enter")


def visit(page, link):
    with page.expect_navigation():
        page.get_by_role("link", name=link).first.click()
    assert_accessible(page)


def test_a_participant_goes_through_a_survey(new_page):
    with staged(SURVEY) as stage:
        stage.record(*crowd(60, ill=0.5))
        stage.step(INGEST, MODELER)
        page = new_page(stage.url)
        assert_accessible(page)
        page.get_by_label("Yes").check()
        join(page)
        assert_accessible(page)
        type_in(page, "27,5")
        type_in(page, "9")
        expect(page.get_by_role("alert")).to_have_text("The answer must be between 0 and 7, not 9.")
        assert_accessible(page)
        type_in(page, "7")
        expect(page.locator("#move")).to_contain_text("Your prediction fell")
        press(page, "2")
        expect(page.locator("#feedback .own")).to_contain_text(re.compile(r"Yes You\s+\d+%"))
        assert_accessible(page)
        press(page, "4")
        press(page, "0")
        expect(page.get_by_role("link", name="Find support")).to_be_visible()
        assert_accessible(page)
        press(page, "1")
        expect(page.locator("#completion-code")).to_have_text("C0DE")
        assert_accessible(page)
        me = list(stage.study.participants.values())[-1]
        assert stage.study.answers(me) == {"cooking": 7, "dog": 1, "sleep": 4, "ill": 0}

        click(page, "link", "Propose a question")
        page.get_by_label("Your question").fill("Do you own a dog")
        expect(page.locator("#alike")).to_contain_text("Do you have a dog?")
        assert_accessible(page)
        page.get_by_label("Your question").fill("Do you eat breakfast?")
        page.get_by_label("Yes", exact=True).check()
        click(page, "button", "Propose")
        stage.step(MODERATION, now_ms=now_ms())
        (hunch,) = stage.study.proposals
        stage.record(*(author(f"p0-{number}").replies(hunch, 0, number % 2) for number in range(20)))
        stage.step(INGEST, MODELER)
        visit(page, "Home")
        expect(page.locator("#news")).to_contain_text(re.compile("Accepted.*breakfast.*power", re.DOTALL))
        visit(page, "My answers")
        expect(page.locator("#answers li").first).to_contain_text(
            re.compile(r"Power \d+%.*Your band\d", re.DOTALL)
        )
        visit(page, "Results")
        expect(page.locator("#ranking li").first).to_contain_text(re.compile("cook at home.*Holds"))
        visit(page, "See the best hunches")
        visit(page, "Choose whether")
        page.get_by_role("button", name="Show my pseudonym").click()
        expect(page.get_by_role("button", name="Hide my pseudonym")).to_be_visible()
        click(page, "button", "Make a private link")
        assert_accessible(page)

        elsewhere = new_page(page.get_by_label("Your private link").input_value())
        expect(elsewhere.locator("#actual")).to_have_text("27.5")
        elsewhere.goto(f"{stage.url}/board")
        expect(elsewhere.locator("#board")).to_contain_text(re.compile(r"Proposed by \w+ \d{3}"))
        visit(elsewhere, "Not me")
        click(elsewhere, "button", "Sign out")
        expect(elsewhere.get_by_role("heading", name="Before you start")).to_be_visible()

        stage.edit(SURVEY.replace("support_url", 'consent = "New terms."\nsupport_url'))
        visit(page, "Answer")
        page.get_by_label("I have read this").check()
        click(page, "button", "Agree and go on")
        click(page, "link", "My data and private link")
        visit(page, "Delete my data")
        page.get_by_label("I understand").check()
        click(page, "button", "Delete my data")
        assert_accessible(page)
        assert me.id not in stage.study.participants


def do_in_browser(page, kind, number):
    if kind == "propose_example":
        for label, text in (
            ("Description", "A blue hatchback"),
            ("Evidence of", "Sold."),
            ("Source", "press"),
        ):
            page.get_by_label(label).first.fill(f"{text} {'x' * number}")
        click(page, "button", "Propose")
    elif kind == "propose_question":
        page.get_by_label("Your question").fill("Is the paint metallic?")
        click(page, "button", "Propose")
    elif page.locator(".levels").count():
        press(page, "2")
    else:
        type_in(page, "5000")


def do_directly(task):
    by = Author("cars", task.participant, 0)
    if task.kind == "propose_question":
        return by.proposes(Question(id=task.id, text=f"Question {task.id}?", type="number"), None)
    if task.kind == "propose_example":
        return by.proposes_example(
            Example(id=task.id, description=f"Car {task.id}", evidence="Sold.", source="press")
        )
    return by.does_task(task.id, 0, 5000.0 if task.kind == "vote" else 1.0, None)


def test_a_member_goes_through_a_panel(new_page):
    with staged(PANEL + "examples = 10\nquestions = 6") as stage:
        study, owner, invitation = stage.study, Author("cars", "owner", 0), stage.invitation()
        page = new_page(invitation)
        assert_accessible(page)
        join(page)
        (me,) = study.panel.members.values()
        assert_accessible(page)
        stage.record(*(Author("cars", f"p{number}", 0).joins("api", 0) for number in range(4)))
        stage.step(SCHEDULER)
        expect(page.get_by_role("status")).to_contain_text("There is something new")
        click(page, "link", "Open it")

        seen = set()
        for number in range(200):
            for task in study.panel.held():
                if task.participant != me.id or task.kind in seen:
                    stage.record(do_directly(task))
                    continue
                seen.add(task.kind)
                page.goto(f"{stage.url}/answer")
                assert_accessible(page)
                do_in_browser(page, task.kind, number)
                assert task.status == "done"
            stage.record(*(owner.accepts("review", each.item) for each in study.undecided()))
            stage.step(SCHEDULER)
            if not study.panel.held() and not study.undecided():
                stage.step(MODELER, SCHEDULER)
            if study.panel.ending:
                break
        assert seen == {"propose_question", "propose_example", "vote", "answer"}

        stage.step(INGEST, MODELER)
        page = new_page(invitation)
        expect(page.locator(".notice")).to_contain_text("The study has finished")
        assert_accessible(page)
        for link in ("My answers", "Results", "See the table"):
            visit(page, link)
        expect(page.locator("#cells")).to_contain_text("A blue hatchback")


def test_a_series_is_typed_in_spanish_and_drawn(new_page):
    with staged(template_text("energy")) as stage:
        page = new_page(stage.url, locale="es-ES")
        page.get_by_label("Lo he leído").check()
        click(page, "button", "Unirme al estudio")
        page.goto(f"{stage.url}/outcome")
        for month, reading in enumerate(("1.200", "310,5", "289.5")):
            page.locator("main input").nth(month).fill(reading)
        assert_accessible(page)
        click(page, "button", "Guardar")
        expect(page.locator("#actual")).to_have_text("600 kWh")
        expect(page.locator("#series circle")).to_have_count(3)
        expect(page.locator("#series tr")).to_have_count(3)
        assert_accessible(page)
        stage.edit(STUDY)
        for url in (f"{stage.url}/answer?done=8", f"{stage.url}/nowhere", stage.origin):
            page.goto(url)
            assert_accessible(page)


def test_answering_needs_no_script(new_page):
    with staged(STUDY.replace("type = ", "core = true\ntype = ")) as stage:
        page = new_page(stage.url, java_script_enabled=False)
        join(page)
        type_in(page, "25")
        type_in(page, "3")
        click(page, "button", "Yes")
        assert [stage.study.answers(each) for each in stage.study.participants.values()] == [
            {"cooking": 3, "dog": 1}
        ]


def test_an_embedded_page_remembers_its_participant_without_cookies(chromium, tmp_path):
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=host.serve_forever, daemon=True).start()
    other_site = f"http://localhost:{host.server_port}"
    # Playwright's own list of disabled features includes the partitioned storage that browsers give frames.
    browser = browsing(chromium, "--disable-features=HttpsUpgrades,MediaRouter,OptimizationHints,Translate")
    with (
        host,
        browser as new_page,
        staged(STUDY.replace("[outcome]", f'embed_origins = ["{other_site}"]\n[outcome]')) as stage,
    ):
        (tmp_path / "index.html").write_text(
            f'<iframe src="{stage.url}/embed" width="340" height="700"></iframe>'
        )
        page = new_page(other_site)
        frame = page.frame_locator("iframe")
        frame.get_by_label("I have read this").check()
        frame.get_by_role("button", name="Join the study").click()
        frame.locator("[name=value]").fill("31")
        frame.get_by_role("button", name="Save").click()
        expect(frame.locator("#actual")).to_have_text("31")
        page.goto(other_site)
        expect(frame.locator("#actual")).to_have_text("31")
        assert page.context.cookies() == []
        frame.get_by_role("link", name="Not me").click()
        frame.get_by_role("button", name="Sign out").click()
        expect(frame.get_by_role("heading", name="Before you start")).to_be_visible()
        host.shutdown()
