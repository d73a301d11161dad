"""What the pages say away from the usual path: weak results, a yes/no outcome, a closed door."""

import pytest
from msgspec.structs import replace

from hunchwork_gateway.links import login_path
from hunchwork_gateway.ownership import issue_invitations, issue_owner_token
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from tests.pages.crowd import crowd, person
from tests.pages.test_rules import HOME, member
from tests.panel.builders import PANEL, PanelHistory
from tests.studies.builders import OWNER, STUDY

SMALL_PANEL = PANEL + "examples = 10\nquestions = 3"


@pytest.fixture
async def finished_panel(blank_site):
    """Nobody's answers say anything about the price."""
    site, history = await blank_site.serve(SMALL_PANEL), PanelHistory(6)

    def behave(task):
        if task.kind == "answer":
            history.reply(task, history.panel.rows[task.example].index % 2)
        else:
            history.do_honestly(task)

    history.run(behave)
    await site.replica.append(history.events)
    await site.step(INGEST, MODELER)
    return site


async def test_an_estimate_without_signal_comes_with_a_warning(finished_panel):
    page = (await finished_panel.browser().get("/s/cars/results")).text
    assert "best estimate" in page
    assert "Do not rely on these estimates." in page
    assert "no better than guessing the average" in page
    assert "The others may be chance." in page
    assert "In brackets is the 90% interval" in page


async def test_a_finished_panel_asks_nobody_to_join(finished_panel):
    site = finished_panel
    (invitation,) = await issue_invitations(site.replica, "cars", 1)
    welcome = (await site.browser().get(f"/s/cars?invitation={invitation}")).text
    assert "The study has finished." in welcome
    assert "Join the study" not in welcome
    overview = await site.browser().get(login_path("cars", await issue_owner_token(site.replica, "cars")))
    assert "there are no more tasks" in overview.text


async def test_a_stranger_at_a_panel_is_sent_on_to_its_results_and_not_in_a_circle(blank_site):
    browser = (await blank_site.serve(SMALL_PANEL)).browser()
    door = (await browser.get("/s/cars")).text
    assert "Back to the start" not in door
    assert 'href="/s/cars/results"' in door
    table = (await browser.get("/s/cars/table", headers={"Accept-Language": "es"})).text
    assert "La tabla se abre cuando termina el estudio." in table
    assert "Volver al inicio" in table


@pytest.mark.parametrize(("days", "words"), [(0, "more often said yes"), (7, "less often said yes")])
async def test_a_yes_no_outcome_is_not_spoken_of_as_higher_or_lower(blank_site, days, words):
    site = await blank_site.serve(STUDY.replace("min = 10\nmax = 80", 'type = "yes_no"'))
    people = [person(f"p{n}", float(n % 8 + n % 3 < 5), cooking=n % 8) for n in range(48)]
    await site.replica.append([event for events in people for event in events])
    await site.step(INGEST, MODELER)
    browser = await member(site)
    await browser.post(f"{HOME}/outcome", data={"value": "1"})
    assert words in (await browser.post(f"{HOME}/answer", data={"task": "cooking.0", "value": days})).text
    listing = (await browser.get(f"{HOME}/answers")).text
    assert "Said no" in listing
    assert "Band below" not in listing


async def test_nobody_is_offered_to_change_an_answer_to_a_retired_question(site):
    await site.replica.append(crowd(5))
    browser = await member(site)
    after = await browser.post(f"{HOME}/answer", data={"task": "dog.0", "value": "1"})
    assert "Change this answer" in after.text
    retired = replace(site.study.columns["dog"].question, retired=True)
    await site.replica.record(OWNER.defines_question(1, retired, site.study.columns["dog"].origin))
    assert "Change this answer" not in (await browser.get(after.url)).text


@pytest.mark.parametrize(
    ("accepted", "typed", "stored"),
    [
        ("es-ES,es;q=0.9", "3.500", 3500),
        ("es-ES,es;q=0.9", "1,200", 1.2),
        ("es-MX,es;q=0.9", "3.500", 3.5),
        ("es-419,es;q=0.9", "3.500", 3.5),
        ("es-MX,es;q=0.9", "1,200", None),
        ("es-MX,es;q=0.9", "1,200.5", 1200.5),
        ("es-AR,es-MX;q=0.9", "3.500", 3500),
        ("en-US,en;q=0.9", "1,200", 1200),
        ("en-GB", "1.200", 1.2),
        ("de-DE,en;q=0.5", "1,200", 1.2),
        ("de-DE,en;q=0.5", "1.200", None),
        ("es-QQ", "3.500", 3500),
    ],
)
async def test_a_number_is_read_as_the_region_writes_it(blank_site, accepted, typed, stored):
    site = await blank_site.serve(STUDY.replace("max = 7\n", "max = 7000\n"))
    browser, form = await member(site), {"task": "cooking.0", "value": typed}
    page = await browser.post(f"{HOME}/answer", data=form, headers={"Accept-Language": accepted})
    (me,) = site.study.participants.values()
    assert site.study.answers(me).get("cooking") == stored
    assert page.status_code == (200 if stored else 422)
