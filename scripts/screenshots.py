"""Remakes docs/images/: `python -m scripts.screenshots`. The crowd is simulated, from the demo's data."""

from pathlib import Path

import msgspec

from hunchwork.demo.survey import demo_questions, demo_rows
from hunchwork.templates import template_text
from hunchwork_gateway.links import login_path
from hunchwork_gateway.ownership import issue_owner_token
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_shared.authors import Author
from tests.infra.browser import find_chromium
from tests.pages.chromium import browsing, click
from tests.pages.stage import staged

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
PHONE = {"width": 390, "height": 800}
TOP_OF_A_DESKTOP = {"width": 1200, "height": 560}


def fill(stage):
    """The study's own questions give way to the demo's. Returns those."""
    questions, owner = demo_questions(), Author(stage.study.id, "owner", 0)
    retired = [msgspec.structs.replace(each.question, retired=True) for each in stage.study.open_columns()]
    stage.record(*(owner.defines_question(1, each, "study_file") for each in retired))
    stage.record(*(owner.accepts("review", each) for each in questions))
    for number, row in enumerate(demo_rows()):
        person = Author(stage.study.id, f"p{number}", 0)
        bmi = float(row["weight_kg"]) / (float(row["height_cm"]) / 100) ** 2
        answers = [person.replies(each.id, 0, float(row[each.id])) for each in questions if row[each.id]]
        stage.record(person.joins("api", 0, simulated=True), person.reports(0, bmi), *answers)
    stage.step(INGEST, MODELER)
    return questions


def join(page):
    page.get_by_label("I have read this").check()
    click(page, "button", "Join the study")
    page.locator("[name=height_cm]").fill("175")
    page.locator("[name=weight_kg]").fill("78")
    with page.expect_navigation():
        page.keyboard.press("Enter")


def answer(page, stage, question):
    page.goto(f"{stage.url}/answer?change={question.id}")
    click(page, "button", "Yes")


def show_dashboard(stage, new_page):
    token = stage.call(issue_owner_token, stage.site.replica, stage.study.id)
    page = new_page(stage.origin + login_path(stage.study.id, token), viewport=TOP_OF_A_DESKTOP)
    page.goto(f"{stage.url}/owner/dashboard")
    page.screenshot(path=IMAGES / "dashboard.png")


def main():
    IMAGES.mkdir(exist_ok=True)
    with staged(template_text("bmi")) as stage, browsing(find_chromium()) as new_page:
        by_id = {each.id: each for each in fill(stage) if each.type == "yes_no"}
        ranked = [
            by_id[each.name]
            for each in stage.site.gateway.result(stage.study).questions
            if each.name in by_id
        ]
        show_dashboard(stage, new_page)
        page = new_page(stage.url, viewport=PHONE)
        page.screenshot(path=IMAGES / "welcome.png")
        join(page)
        for question in ranked[:4]:
            answer(page, stage, question)
        while not page.locator(".yes_no").count():
            click(page, "button", "Skip")
            page.goto(f"{stage.url}/answer")
        page.goto(f"{stage.url}/answer?done=4&after={ranked[0].id}")
        page.screenshot(path=IMAGES / "answer.png")
        page.goto(f"{stage.url}/answers")
        page.locator("#peers").evaluate("card => card.scrollIntoView()")
        page.screenshot(path=IMAGES / "peers.png")
        page.emulate_media(color_scheme="dark")
        page.goto(f"{stage.url}/results")
        page.screenshot(path=IMAGES / "results.png")


if __name__ == "__main__":
    main()
