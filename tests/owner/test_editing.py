from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
from msgspec.structs import fields

from hunchwork.templates import TEMPLATE_NAMES, template_text
from hunchwork_gateway import pages
from hunchwork_gateway.ownership import issue_owner_token
from hunchwork_gateway.pages.owner.labels import LABELS
from hunchwork_gateway.pages.owner.settings import SECTIONS
from hunchwork_shared.events import DEPLOYMENT
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.rules import Recruitment, Requirement, Rules
from tests.owner.helpers import Untouched, answer, problem, save
from tests.panel.builders import PANEL
from tests.studies.builders import STUDY

SETTINGS = "/s/bmi/owner/settings/"


def test_every_rule_has_a_place_in_a_form():
    elsewhere = {Rules: {"kind"}, Question: {"id", "retired"}, Example: {"id", "evidence", "source"}}
    for shape, labels in LABELS.items():
        assert labels.keys() == {each.name for each in fields(shape)} - elsewhere.get(shape, set()), shape
    assert {key for section in SECTIONS.values() for key in section.keys} == LABELS[Rules].keys()


@pytest.mark.parametrize("template", TEMPLATE_NAMES)
@pytest.mark.parametrize("language", ["en", "es"])
async def test_saving_an_untouched_form_changes_nothing(blank_site, signed_in, template, language):
    study = (await blank_site.serve(template_text(template))).study
    browser = await signed_in(study.id)
    browser.headers["Accept-Language"], position = language, study.position
    sections = [
        name for name in SECTIONS if name != "delete" and (name != "panel" or study.rules.kind == "panel")
    ]
    for path in [
        *(f"settings/{each}" for each in sections),
        *(f"questions/{each}" for each in study.columns),
    ]:
        assert (await save(browser, f"/s/{study.id}/owner/{path}", {})).url.params["done"] == "saved"
    assert study.position == position


async def test_lists_groups_and_ticks_are_set_and_cleared(site, signed_in):
    browser = await signed_in("bmi")
    await save(
        browser,
        SETTINGS + "ethics",
        {"eligibility.1.text": "Are you a child?", "eligibility.1.answer": "false", "feedback": ""},
    )
    await save(
        browser,
        SETTINGS + "joining",
        {
            "recruitment.completion_code": "C0DE",
            "agents": "true",
            "embed_origins": "https://a.org\r\n\r\n https://b.org",
        },
    )
    rules = site.study.rules
    assert (rules.eligibility, rules.feedback) == (
        (Requirement(text="Are you a child?", answer=False),),
        False,
    )
    assert (rules.recruitment, rules.agents) == (Recruitment(completion_code="C0DE"), True)
    assert rules.embed_origins == ("https://a.org", "https://b.org")
    await save(browser, SETTINGS + "ethics", {"eligibility.0.text": ""})
    cleared = {f"recruitment.{each.name}": "" for each in fields(Recruitment)}
    await save(browser, SETTINGS + "joining", cleared | {"agents": ""})
    assert (site.study.rules.eligibility, site.study.rules.recruitment, site.study.rules.agents) == (
        (),
        None,
        None,
    )


async def test_a_formula_or_a_series_is_built_in_the_form(site, signed_in):
    browser, row = await signed_in("bmi"), "outcome.forms.0."
    await save(
        browser,
        SETTINGS + "outcome",
        {
            row + "name": "Twice",
            row + "formula": "2 * x",
            row + "fields.0.id": "x",
            row + "fields.0.label": "Half",
        },
    )
    assert site.study.rules.outcome.from_fields({"x": 12}) == 24
    series = {"outcome.series.start": "2026-01-01", "outcome.series.end": "2026-02-28"}
    assert "not both" in problem(await save(browser, SETTINGS + "outcome", series))
    cleared = {row + key: "" for key in ("name", "formula", "fields.0.id", "fields.0.label")}
    await save(browser, SETTINGS + "outcome", series | cleared)
    assert site.study.rules.outcome.series.periods == ["2026-01", "2026-02"]


async def test_a_panels_deadline_and_reliability_question_follow_its_form(blank_site, signed_in):
    study, path = (await blank_site.serve(PANEL)).study, "/s/cars/owner/settings/panel"
    browser = await signed_in("cars")
    await save(browser, path, {"panel.deadline": "2030-01-31T18:00", "panel.reliability": "true"})
    assert study.rules.panel.deadline == datetime(2030, 1, 31, 18, tzinfo=UTC)
    assert not study.columns["reliability"].question.retired
    await save(browser, path, {"panel.reliability": ""})
    assert study.columns["reliability"].question.retired


@pytest.mark.parametrize(
    ("section", "name", "typed", "reason"),
    [
        ("about", "title", "", "Please fill in “Title”."),
        ("outcome", "outcome.max", "5", "The lowest value must be below the highest."),
        ("outcome", "outcome.max", "tall", "Highest possible: 'tall' is not a number"),
        (
            "outcome",
            "outcome.max",
            "20",
            "outcome.max: this edit would change the meaning of 1 stored outcome",
        ),
        ("model", "model.confidence", "95", "cannot be “95”. It takes a number (> 0, < 1)."),
        ("model", "model.seed", "1.5", "It takes a whole number"),
        ("model", "model.questions", "dgo", "no question with the id “dgo”"),
        ("ethics", "support_url", "javascript:void(0)", "A full address, starting with https://"),
    ],
)
async def test_a_refused_form_names_the_cause_and_keeps_what_was_typed(
    site, signed_in, section, name, typed, reason
):
    await site.join()
    response = await save(await signed_in("bmi"), SETTINGS + section, {name: typed})
    assert reason in problem(response)
    assert (Untouched(response).fields[name], site.study.revision) == (typed, 0)


async def test_a_form_left_open_does_not_undo_a_later_edit(site, signed_in):
    browser = await signed_in("bmi")
    stale = Untouched(await browser.get(SETTINGS + "about")).fields
    await (await site.owner()).patch("/owner/rules", json={"results": "owner"})
    response = await browser.post(SETTINGS + "about", data=stale | {"title": "New"})
    assert "meanwhile" in problem(response)
    assert Untouched(response).fields["results"] == site.study.rules.results == "owner"


async def test_each_version_of_the_consent_text_is_kept_with_who_agreed(site):
    owner = await site.owner()
    await site.join()
    await owner.patch("/owner/rules", json={"title": "New"})
    await site.join()
    await owner.patch("/owner/rules", json={"consent": "Second."})
    await site.join()
    versions = (await owner.get("/owner/consents")).json()
    assert [(each["version"], each["text"][:7], each["participants"]) for each in versions] == [
        (2, "Second.", 1),
        (1, "Taking ", 2),
    ]


async def test_an_option_can_be_added_but_not_moved_once_answered(site, signed_in):
    await answer(await site.join(), commute=2)
    browser, path = await signed_in("bmi"), "/s/bmi/owner/questions/commute"
    assert problem(await save(browser, path, {"options": "Bus\r\nWalk\r\nCar"})).startswith(
        "options: this edit"
    )
    await save(
        browser, path, {"options": "Walk\r\nBus\r\nCar\r\nBike", "unit": "left over in a hidden field"}
    )
    assert site.study.columns["commute"].question.options == ("Walk", "Bus", "Car", "Bike")


async def test_the_example_spreadsheet_adds_only_what_is_new(site, signed_in):
    example = (Path(pages.__file__).parent / "static" / "questions.csv").read_bytes()
    page = await (await signed_in("bmi")).post("/s/bmi/owner/spreadsheet", files={"file": ("q.csv", example)})
    assert ("1 question was added." in page.text, "3 were already" in page.text) == (True, True)
    added = site.study.open_columns()[-1].question
    assert (added.text, added.unit, added.min, added.max, added.core) == (
        "How old are you?",
        "years",
        18,
        110,
        True,
    )


async def test_a_workbook_that_is_a_codebook_seeds_questions_but_not_the_outcome(site):
    workbook = openpyxl.Workbook()
    for row in [
        ("column", "text", "type", "scale"),
        ("bmi", None, "number"),
        ("dog", "I like dogs.", "likert", 7),
    ]:
        workbook.active.append(row)
    workbook.save(content := BytesIO())
    (added,) = (await (await site.owner()).post("/owner/spreadsheet", content=content.getvalue())).json()[
        "added"
    ]
    assert (added["text"], added["scale"], site.study.columns["dog"].question.type) == (
        "I like dogs.",
        7,
        "yes_no",
    )


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"question,type\nA cat?,yes_no\nA goat?,\n", "“A goat?” needs a type"),
        (
            b"question,type,options\nA cat?,yes_no,\nPet?,choice,Cat\n",
            "Pet?: A list needs two or more options",
        ),
        (b"a,b\n1,2\n", "question"),
        (b"", "Choose a file."),
        (b"x" * 1_100_000, "limit of 1 MB"),
    ],
    ids=["no type", "one option", "no heading", "empty", "too large"],
)
async def test_a_bad_spreadsheet_adds_nothing(site, signed_in, content, reason):
    response = await (await signed_in("bmi")).post(
        "/s/bmi/owner/spreadsheet", files={"file": ("q.csv", content)}
    )
    assert reason in problem(response)
    assert len(site.study.columns) == 4


async def test_a_study_is_created_run_and_deleted_through_the_api(site):
    administrator = site.client(await issue_owner_token(site.replica, DEPLOYMENT))
    wanted = {
        "id": "sleep",
        "kind": "survey",
        "title": "Sleep",
        "outcome": {"name": "Hours"},
        "questions": [{"text": "Tea?", "type": "yes_no"}],
    }
    created = await administrator.post("http://site/api/v1/studies", json=wanted)
    site.study = site.replica.studies.get("sleep")
    owner = site.client(created.json()["token"])
    await site.join(7)
    assert (await owner.put("/owner/status", json={"status": "closed"})).json()["status"] == "closed"
    assert "has closed" in problem(await site.client().post("/participants", json={"consent": True}))
    await owner.delete("/owner/study")
    assert "has been deleted" in problem(await owner.get("/owner/study"))
    assert "is taken" in problem(await administrator.post("http://site/api/v1/studies", json=wanted))


async def test_an_uploaded_study_file_starts_paused_and_is_deleted_only_by_name(site, signed_in):
    browser = await signed_in()
    assert "is taken" in problem(await browser.post("/admin/file", files={"file": ("s.toml", STUDY)}))
    assert "not valid TOML" in problem(await browser.post("/admin/file", files={"file": ("s.toml", "[")}))
    assert (
        "The study is paused" in (await browser.post("/admin/file", files={"file": ("s.toml", PANEL)})).text
    )
    assert "type its short name" in problem(
        await browser.post("/s/cars/owner/deletion", data={"confirm": "bmi"})
    )
    await browser.post("/s/cars/owner/deletion", data={"confirm": "cars"})
    assert list(site.replica.studies.running) == ["bmi"]
