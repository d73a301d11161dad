"""A long list is shown a page at a time, with nothing lost between pages."""

import re

import pytest

from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from tests.pages.crowd import crowd
from tests.studies.builders import STUDY, author

NAMES = [f"extra{number}" for number in range(56)]


@pytest.fixture
async def site(blank_site):
    more = "".join(
        f'[[questions]]\nid = "{each}"\ntext = "Is {each} true?"\ntype = "yes_no"\n' for each in NAMES
    )
    site = await blank_site.serve(STUDY + more)
    await site.replica.append(crowd(20, **dict.fromkeys(NAMES, 0.5)))
    await site.step(INGEST, MODELER)
    return site


async def both_pages(browser, path):
    first, second = [(await browser.get(f"/s/bmi{path}?page={number}")).text for number in (1, 2)]
    assert ("page=2" in first, "page=1" in second, "page=3" in second) == (True, True, False)
    return first + second


async def test_a_ranking_is_numbered_across_its_pages(site):
    ranked = [each["name"] for each in (await site.client().get("/model")).json()["questions"]]
    pages = await both_pages(site.browser(), "/results")
    shown = re.findall(r'data-question="(\w+)" data-place="(\d+)"', pages)
    assert (len(shown), shown) == (60, [(name, str(place)) for place, name in enumerate(ranked, 1)])


async def test_every_answer_of_a_participant_can_be_reached(site):
    await site.replica.record(author("p0-0").holds_token("theirs"))
    browser = site.browser()
    browser.cookies["hunchwork_participant"] = "theirs"
    changeable = re.findall(r"answer\?change=(\w+)", await both_pages(browser, "/answers"))
    assert changeable == list(site.study.participants["p0-0"].entries)
