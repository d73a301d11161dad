import re

import pytest

from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_shared.questions import Question
from hunchwork_shared.snapshots import Model
from tests.dashboard.studies import MARKUP, arrive, panel, serving, survey, words
from tests.studies.builders import OWNER, author


async def look(site, query="", **headers):
    browser = site.browser()
    await browser.get(site.login)
    return await browser.get(site.dashboard + query, headers=headers)


@pytest.mark.parametrize(("people", "step"), [(0, False), (0, True), (1, True), (4, True)])
async def test_a_study_with_next_to_nothing_says_so(tmp_path, people, step):
    async with serving(survey(people), tmp_path, step) as site:
        page = (await look(site)).text
    assert f"Too early to tell People {people}" in words(page, "verdict")
    assert "Bring in more people" in words(page, "next")


async def test_a_model_that_is_not_there_yet_is_not_taken_for_too_little_data(tmp_path):
    async with serving(survey(25), tmp_path, step=False) as site:
        page = (await look(site)).text
    assert "Waiting for the model" in words(page, "verdict")
    assert "too few" not in words(page, "next")


async def test_it_is_for_the_owner_only(tmp_path):
    async with serving(survey(0), tmp_path, step=False) as site:
        assert (await site.browser().get(site.dashboard)).status_code == 401
        token = (await site.client().post("/participants", json={"consent": True})).json()["token"]
        refused = await site.browser().get(site.dashboard, headers={"Cookie": f"hunchwork_owner={token}"})
        assert refused.status_code == 403


async def test_it_shows_the_owner_current_figures_and_whether_the_model_has_them(tmp_path):
    history = survey(30)
    history.add(*(author("person-1").is_refused("cooking", value) for value in (8, 90)))
    async with serving(history, tmp_path) as site:
        page = (await look(site)).text
        result = site.gateway.result(site.study, for_owner=True)
        assert f"Skill (R²) {result.skill.r2:.0%}" in words(page, "verdict")
        assert "The model includes every answer." in page
        assert "cook at home? Holds 30 answers." in words(page, "ranking")
        assert "Have you ever been arrested?" in words(page, "ranking")
        assert "2 impossible values were set aside." in words(page, "refused")
        assert "Are you a twin? No 29 · Yes 1 30 0 0" in words(page, "collected")
        assert MARKUP in words(page)
        assert "<img src=x" not in page
        assert 'id="agents"' not in page

        seen = "?seen=" + re.search(r'data-version="(.+?)"', page)[1]
        assert (await look(site, seen)).status_code == 204
        before = len(history.events)
        arrive(history, 31, agent="a-model")
        await site.replica.append(history.events[before:])
        assert "catching up" in (await look(site, seen)).text

        await site.step(MODELER, INGEST)
        assert site.gateway.published.get("bmi", Model).public.examples < 31
        assert "Examples 31 30" in words((await look(site)).text, "agents")
        spanish = words((await look(site, **{"Accept-Language": "es"})).text)
        assert "Qué hacer ahora" in spanish
        assert "Matriz de participación" in spanish


async def test_an_owners_edits_show_before_the_next_fit(tmp_path):
    async with serving(survey(30), tmp_path) as site:
        owner, before = await site.owner(), (await look(site)).text
        await owner.patch("/owner/questions/cooking", json={"retired": True})
        await owner.patch("/owner/rules", json={"model": {"name": "linear", "confidence": 0.8}})
        after = (await look(site)).text
        spanish = (await look(site, **{"Accept-Language": "es"})).text
    held, of = map(int, re.search(r"that hold (\d) of (\d)", words(before, "verdict")).groups())
    assert f"that hold {held - 1} of {of - 1}" in words(after, "verdict")
    assert ["cook at home" in words(page, "ranking") for page in (before, after)] == [True, False]
    assert "Each 80% interval" in words(after, "ranking")
    assert "Each" not in words(spanish, "ranking")


async def test_it_asks_for_the_people_that_an_open_question_needs(tmp_path):
    async with serving(survey(10), tmp_path) as site:
        advice = words((await look(site)).text, "next")
    assert re.search(r"About \d+ more people could settle .*cook at home", advice)


async def test_many_questions_come_a_page_at_a_time(tmp_path):
    history = survey(0)
    questions = [Question(id=f"more{at}", text=f"Extra {at}?", type="yes_no") for at in range(8, 61)]
    async with serving(history, tmp_path, step=False) as site:
        await site.replica.append([OWNER.defines_question(0, each, "browser") for each in questions])
        await site.step(INGEST)
        first, second, odd = [words((await look(site, f"?start={at}")).text) for at in (1, 51, "x")]
    assert ("Extra 50?" in first, "Extra 51?" in first) == (True, False)
    assert ("Extra 50?" in second, "Extra 60?" in second) == (False, True)
    assert odd == first


async def test_a_panel_shows_its_target_its_work_and_each_members_share(tmp_path):
    history = panel()
    async with serving(history, tmp_path) as site:
        page = (await look(site)).text
        estimate = site.gateway.result(site.study, for_owner=True).predictions[0].value
        left = site.gateway.progress(site.study).work_left
    assert f"Car number 10 Price {estimate:,.0f}" in words(page, "targets")
    assert "Do not rely on these estimates." in words(page, "targets")
    assert f"Votes on outcomes {left.votes} Answers {left.answers}" in words(page, "work")
    done = [task.participant for task in history.panel.tasks.values() if task.status == "done"]
    for member in history.panel.members:
        count = done.count(member)
        assert re.search(rf"{member} {count} \d {count / len(done):.0%}", words(page, "members"))


async def test_a_finished_panel_is_not_told_to_gather_more(tmp_path):
    history = panel()
    history.run()
    assert history.panel.ending
    async with serving(history, tmp_path) as site:
        advice = words((await look(site)).text, "next")
    assert advice == (
        "What to do next The panel has finished, and takes no more answers or hunches. "
        "To take it further, start a new study. See the table · Download the data"
    )
