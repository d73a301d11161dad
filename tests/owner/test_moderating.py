import re

from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_shared.authors import Author
from hunchwork_shared.examples import Example
from tests.owner.helpers import answer, problem, propose, save
from tests.panel.builders import PANEL


async def test_a_proposal_is_fixed_as_it_is_accepted_and_the_audit_keeps_both(site):
    owner, author = await site.owner(), await site.join()
    proposal = await propose(author, "Hw many cats?", 2, type="number")
    accept = {"accept": True, "fixes": {"text": "How many cats?", "max": 20, "sensitive": True}}
    assert "unknown key `type`" in problem(
        await owner.put(f"/owner/queue/{proposal}", json=accept | {"fixes": {"type": "likert"}})
    )
    await owner.put(f"/owner/queue/{proposal}", json=accept)
    question = site.study.columns[proposal].question
    assert (question.text, question.max, question.sensitive) == ("How many cats?", 20, True)
    assert (await author.get("/me")).json()["answers"] == {proposal: 2}
    latest = (await owner.get("/owner/audit")).json()["items"][0]
    assert (latest["action"], latest["details"]) == ("accepted_with_fixes", ["Hw many cats?"])
    assert "accepted this proposal first" in problem(
        await owner.put(f"/owner/queue/{proposal}", json=accept | {"fixes": {"max": 5}})
    )


async def test_wording_can_be_fixed_until_someone_else_has_answered(site):
    owner, author = await site.owner(), await site.join()
    proposal = await propose(author, "Do you have a cta?")
    await owner.put(f"/owner/queue/{proposal}", json={"accept": True})
    await owner.patch(f"/owner/questions/{proposal}", json={"text": "Do you have a cat?"})
    assert (await author.get("/me")).json()["answers"] == {proposal: 1}
    retyping = await owner.patch(f"/owner/questions/{proposal}", json={"text": "Cats?", "type": "number"})
    assert problem(retyping).startswith("type: this edit would change the meaning of 1 stored answer")
    await answer(await site.join(), **{proposal: 0})
    rewording = await owner.patch(f"/owner/questions/{proposal}", json={"text": "Do you have a rat?"})
    assert problem(rewording).startswith("text: this edit would change the meaning of 2 stored answer")


async def test_tighter_bounds_say_what_they_cost_before_they_apply(site, signed_in):
    for days in (2, 6, 7):
        await answer(await site.join(), cooking=days)
    owner, browser, path = await site.owner(), await signed_in("bmi"), "/s/bmi/owner/questions/cooking"
    assert "set aside 2 stored" in problem(
        await owner.patch("/owner/questions/cooking", json={"max": 5, "set_aside": 1})
    )
    for confirmed in ({}, {"set_aside": "1"}):
        assert "set aside 2 answers" in (await save(browser, path, {"max": "5"} | confirmed)).text
    assert site.study.columns["cooking"].question.max == 7
    await save(browser, path, {"max": "5", "set_aside": "2"})
    assert [site.study.answers(each) for each in site.study.participants.values()] == [{"cooking": 2}, {}, {}]
    assert (await owner.get("/owner/audit")).json()["items"][0]["details"] == ["max: 7 → 5"]


async def test_a_merged_question_cannot_come_back_but_a_retired_one_can(site, signed_in):
    browser, path = await signed_in("bmi"), "/s/bmi/owner/questions/{}/retirement"
    await browser.post(path.format("sleep"))
    await browser.post(path.format("dog"), data={"into": "cooking"})
    assert [each.question.id for each in site.study.open_columns()] == ["cooking", "commute"]
    await browser.post(path.format("sleep"), data={"restore": ""})
    assert "was merged" in problem(await browser.post(path.format("dog"), data={"restore": ""}))
    assert [each.question.id for each in site.study.open_columns()] == ["cooking", "sleep", "commute"]


async def test_the_questions_to_merge_into_are_the_others_as_they_stand(site, signed_in):
    owner, browser = await site.owner(), await signed_in("bmi")

    async def offered():
        page = (await browser.get("/s/bmi/owner/questions/dog")).text
        return re.findall(r'<option value="(\w+)">(.+?)<', page.partition('name="into"')[2])

    assert [key for key, _ in await offered()] == ["cooking", "sleep", "commute"]
    await owner.patch("/owner/questions/sleep", json={"retired": True})
    await owner.patch("/owner/questions/cooking", json={"text": "<b>Cook?"})
    await owner.patch("/owner/questions/commute", json={"text": "Do you have a big dog?"})
    assert await offered() == [("commute", "Do you have a big dog?"), ("cooking", "&lt;b&gt;Cook?")]


async def test_a_panels_table_comes_a_page_at_a_time(blank_site, signed_in):
    site = await blank_site.serve(PANEL)
    examples = [Example(id=f"e{at}", description=f"Case {at}") for at in range(2, 61)]
    owner = Author("cars", "owner", 0)
    await site.replica.append([owner.defines_example(0, each, 1000.0, {}) for each in examples])
    browser = await signed_in("cars")
    first, second = [(await browser.get(f"/s/cars/owner/table?page={page}")).text for page in (1, 2)]
    assert 'rel="next" href="?page=2"' in first
    assert '<body class="roomy owner">' in first
    assert re.findall(r"Case (\d+)", first) == [str(at) for at in range(2, 51)]
    assert re.findall(r"Case (\d+)", second) == [str(at) for at in range(51, 61)]


async def test_a_dominant_question_leads_the_queue_and_can_be_retired(site, signed_in):
    await propose(await site.join(), "Do you have a cat?")
    await site.replica.record(Author("bmi", "modeler", 0).flags_dominance("dog"))
    browser = await signed_in("bmi")
    assert "<h2>Do you have a dog?</h2>" in (await browser.get("/s/bmi/owner/queue")).text
    after = await browser.post("/s/bmi/owner/queue/dog", data={"decision": "reject"})
    assert site.study.columns["dog"].question.retired
    assert "<h2>Do you have a cat?</h2>" in after.text


async def test_what_was_typed_for_a_decided_proposal_does_not_move_to_the_next(site, signed_in):
    author, browser = await site.join(), await signed_in("bmi")
    first, _ = await propose(author, "A cat?"), await propose(author, "A goat?")
    await (await site.owner()).put(f"/owner/queue/{first}", json={"accept": False})
    late = await browser.post(
        f"/s/bmi/owner/queue/{first}", data={"decision": "accept", "fixing": "", "text": "Any cat?"}
    )
    assert "already been rejected" in problem(late)
    assert ('value="A goat?"' in late.text, "Any cat?" in late.text) == (True, False)


async def test_text_that_was_not_accepted_reaches_no_stranger_and_no_other_participant(site):
    owner, author, other = await site.owner(), await site.join(), await site.join()
    texts = ("Zebra waiting?", "Zebra rejected?", "Zebra merged?", "Zebra before its fix?")
    _, rejected, merged, fixed = [await propose(author, text) for text in texts]
    await owner.put(f"/owner/queue/{rejected}", json={"accept": False, "reason": "Zebra reason"})
    await owner.post("/owner/merges", json={"question": merged, "into": "dog"})
    await owner.put(f"/owner/queue/{fixed}", json={"accept": True, "fixes": {"text": "A horse?"}})
    await site.step(INGEST, MODELER)
    other.headers["Cookie"] = other.headers["authorization"].replace("Bearer ", "hunchwork_participant=")
    pages = [
        await visitor.get(
            re.sub(r"\{\w+\}", item, f"http://site{route.path}".replace("{study}", "bmi")),
            params={"text": "Zebr"},
            follow_redirects=True,
        )
        for visitor in (other, site.client())
        for route in site.app.routes
        if "GET" in getattr(route, "methods", ()) and "{study}" in route.path and "/owner" not in route.path
        for item in ((rejected, merged, fixed) if route.path.count("{") > 1 else ("",))
    ]
    assert any("A horse?" in each.text for each in pages)
    assert [each.url.path for each in pages if "Zebra" in each.text] == []
    assert "Zebra reason" in (await author.get(f"/me/proposals/{rejected}")).text
