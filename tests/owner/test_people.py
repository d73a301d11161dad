import math
import re
from collections import defaultdict

import numpy as np
import pytest

from hunchwork_ingest.lookalikes import identical_groups
from hunchwork_ingest.service import INGEST
from hunchwork_shared.authors import Author
from hunchwork_shared.ledger import Cells
from hunchwork_shared.matrix import current_matrix
from hunchwork_shared.questions import Question
from hunchwork_shared.sealing import Sealer
from tests.owner.helpers import answer, problem, propose
from tests.studies.builders import OWNER, STUDY

HOUR_MS = 3_600_000


def cells_of(table):
    rows, columns = np.indices(table.shape, np.int32).reshape(2, -1)
    return Cells(rows, columns, table.ravel().astype(float))


def test_copied_answers_are_found_among_honest_ones():
    table = np.random.default_rng(0).integers(1, 6, (300, 12)).astype(float)
    table[[40, 41, 250]] = table[7]
    table[100] = table[101]
    table[100, 3] = np.nan
    assert identical_groups(cells_of(table)) == [[7, 40, 41, 250]]


def test_answers_that_match_by_chance_are_seldom_reported():
    random = np.random.default_rng(0)
    tables = [
        random.random((200, questions)) < random.uniform(0.1, 0.9, questions)
        for questions in (3, 8, 16, 20)
        for _ in range(50)
    ]
    assert sum(len(np.unique(table, axis=0)) < len(table) for table in tables) > 150
    assert sum(bool(identical_groups(cells_of(table))) for table in tables) <= 4


@pytest.mark.parametrize("seed", range(5))
def test_the_groups_are_those_that_comparing_everyone_finds(seed):
    random = np.random.default_rng(seed)
    table = random.choice([-0.0, 0.0, 1.0, 2.5, np.nan], (400, 9), p=[0.3, 0.3, 0.2, 0.05, 0.15])
    table[random.integers(400, size=100)] = table[random.geometric(0.2, size=100)]
    by_answers = defaultdict(list)
    for row, values in enumerate(table):
        by_answers[tuple((at, value) for at, value in enumerate(values) if value == value)].append(row)
    by_answers.pop((), None)
    people = sum(map(len, by_answers.values()))

    def by_chance(answers, size):
        p = math.prod(
            np.sum(table[:, at] == value) / np.isfinite(table[:, at]).sum() for at, value in answers
        )
        return people * (people * p) ** (size - 1) / math.factorial(size - 1)

    expected = [rows for answers, rows in by_answers.items() if by_chance(answers, len(rows)) < 0.01]
    assert identical_groups(cells_of(table)) == expected != []


async def crowd(site):
    """Sixty people an hour apart, then six within seconds who all give the same answers."""
    random, events = np.random.default_rng(0), []
    for number in range(66):
        is_ring = number >= 60
        person = Author("bmi", f"p{number}", 60 * HOUR_MS + number * 1000 if is_ring else number * HOUR_MS)
        answers = {
            "cooking": random.integers(8),
            "dog": random.integers(2),
            "sleep": random.integers(1, 6),
            "commute": random.integers(1, 4),
        }
        answers = {"cooking": 6.5, "dog": 1, "sleep": 5, "commute": 3} if is_ring else answers
        events += [person.joins("api", 0, simulated=number == 5), person.reports(0, 25.0)]
        events += [person.replies(key, 0, float(value)) for key, value in answers.items()]
    events += [Author("bmi", "p9", 0).is_refused("cooking", days) for days in (8.0, 9.0, 10.0)]
    await site.replica.append(events)
    await site.step(INGEST)


async def test_a_coordinated_group_is_spotted_excluded_and_counted_again(site, signed_in):
    await crowd(site)
    owner, browser, ring = (
        await site.owner(),
        await signed_in("bmi"),
        [f"p{each}" for each in range(65, 59, -1)],
    )

    async def listed(**query):
        return {
            each["id"]: each
            for each in (await owner.get("/owner/participants", params=query)).json()["items"]
        }

    flagged = await listed(show="flagged")
    assert list(flagged) == [*ring, "p9"]
    assert (flagged["p60"]["identical_to"], flagged["p60"]["joined_with"], flagged["p9"]["refused"]) == (
        5,
        5,
        3,
    )
    assert list(await listed(like="p61")) == list(await listed(near="p61")) == ring
    assert (list(await listed(show="automated")), len(await listed()), len(await listed(page=2))) == (
        ["p5"],
        50,
        16,
    )

    await owner.post("/owner/exclusions", json={"participants": ["p60"]})
    await browser.post("/s/bmi/owner/exclusions?like=p61", data={"everyone": " ".join(ring)})
    assert (list(await listed(show="excluded")), len(current_matrix(site.study).labels)) == (ring, 60)
    await browser.post("/s/bmi/owner/exclusions", data={"undo": "1"})
    assert site.study.excluded == {"p60"}
    assert "no such participant" in problem(
        await owner.post("/owner/exclusions", json={"participants": ["p99"]})
    )


async def test_an_excluded_lookalike_stays_in_their_group_and_an_erased_one_leaves_at_once(site):
    await crowd(site)
    owner = await site.owner()
    await owner.post("/owner/exclusions", json={"participants": ["p60", "p9"]})
    await site.step(INGEST)
    await owner.delete("/owner/participants/p62")
    ring = (await owner.get("/owner/participants?like=p61")).json()["items"]
    assert [(each["id"], each["identical_to"], each["joined_with"]) for each in ring] == [
        (f"p{number}", 4, 4) for number in (65, 64, 63, 61, 60)
    ]
    both = (await owner.get("/owner/participants?near=p61&show=excluded")).json()["items"]
    assert [each["id"] for each in both] == ["p60"]


async def test_whoever_slips_three_times_is_flagged_at_once(site):
    owner, person = await site.owner(), await site.join()

    async def flagged():
        return (await owner.get("/owner/participants?show=flagged")).json()["total"]

    for days in (8, 9, 10):
        assert await flagged() == 0
        await person.post("/me/answers", json={"task": "cooking.0", "value": days})
    assert await flagged() == 1
    proposer = await site.join()
    for animal in ("cat", "goat", "hen"):
        assert await flagged() == 1
        await owner.put(f"/owner/queue/{await propose(proposer, f'A {animal}?')}", json={"accept": False})
    assert await flagged() == 2


async def test_a_participants_replies_come_a_page_at_a_time(site, signed_in):
    questions = [Question(id=f"more{at}", text=f"Extra {at}?", type="yes_no") for at in range(1, 61)]
    person = Author("bmi", "ann", 0)
    await site.replica.append([OWNER.defines_question(0, each, "browser") for each in questions])
    await site.replica.append(
        [
            person.joins("api", 0),
            person.reports(0, 25.0),
            *(person.replies(each.id, 0, 1.0) for each in questions),
        ]
    )
    browser = await signed_in("bmi")
    first = (await browser.get("/s/bmi/owner/participants/ann")).text
    second = (await browser.get(re.search(r'rel="next" href="(.+?)"', first)[1])).text
    assert re.findall(r"Extra (\d+)", first) == [str(at) for at in range(1, 51)]
    assert re.findall(r"Extra (\d+)", second) == [str(at) for at in range(51, 61)]


async def test_recruits_are_listed_found_and_erased(blank_site, signed_in):
    site = await blank_site.serve(STUDY + "[recruitment]\nreplies = 2")
    site.gateway.sealer = Sealer(("s" * 32,))
    for recruitment_id, answers in (("A1", {"dog": 1, "sleep": 2}), ("=1+1", {"dog": 1})):
        joined = await site.client().post(
            "/participants", json={"consent": True, "recruitment_id": recruitment_id}
        )
        person = site.client(joined.json()["token"])
        await person.put("/me/outcome", json={"value": 25})
        await answer(person, **answers)
    owner, browser = await site.owner(), await signed_in("bmi")
    assert (await browser.get("/s/bmi/owner/recruits.csv")).text.split() == [
        "recruitment_id,replies,completed,excluded",
        "A1,2,1,0",
        "'=1+1,1,0,0",
    ]
    assert (await browser.get("/s/bmi/owner/recruits")).text.count("Not completed") == 1
    found = await browser.post("/s/bmi/owner/search", data={"who": "A1"})
    assert "Tick the box" in problem(await browser.post(f"{found.url.path}/erasure"))
    await browser.post(f"{found.url.path}/erasure", data={"confirm": "on"})
    assert [each["recruitment_id"] for each in (await owner.get("/owner/recruits")).json()["items"]] == [
        "=1+1"
    ]
    assert "Erased a participant" in (await browser.get("/s/bmi/owner/audit")).text
