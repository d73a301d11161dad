import json
import re

import pytest

from hunchwork.templates import template_text
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_moderation.service import MODERATION
from hunchwork_shared.authors import Author
from hunchwork_shared.sealing import Sealer
from tests.studies.builders import STUDY

TEA = {
    "text": "How many cups of tea a day?",
    "type": "number",
    "unit": "cups",
    "min": 0,
    "max": 20,
    "answer": 2,
}


def refusal(response):
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["detail"]


async def answer(me, task, value):
    return await me.post("/me/answers", json={"task": task, "value": value})


async def test_each_question_is_asked_once_and_can_be_skipped(site):
    me, values = await site.join(), {"cooking": 2.5, "dog": True, "sleep": None, "commute": "bus"}
    task = (await me.get("/me/next")).json()["task"]
    assert task == (await me.get("/me/next")).json()["task"]
    while task:
        assert len(task["id"].encode()) <= 40
        task = (await answer(me, task["id"], values.pop(task["question"]["id"]))).json()["next"]
    mine = (await me.get("/me")).json()
    assert (values, mine["outcome"], mine["skipped"]) == ({}, 25, ["sleep"])
    assert mine["answers"] == {"cooking": 2.5, "dog": 1, "commute": "Bus"}


async def test_a_task_is_used_once_and_a_change_takes_a_fresh_one(site):
    me = await site.join()
    await answer(me, "cooking.0", 3)
    stored = await site.replica.log.ends()
    assert (await answer(me, "cooking.0", 3)).status_code == 200
    assert refusal(await answer(me, "cooking.0", 4))[0] == 409
    assert await site.replica.log.ends() == stored
    await answer(me, (await me.get("/me/tasks/cooking")).json()["task"]["id"], 4)
    assert (await me.get("/me")).json()["answers"] == {"cooking": 4}


async def test_an_impossible_value_is_refused_with_the_reason_and_recorded_once(site):
    me = await site.join()
    for _ in range(2):
        assert refusal(await answer(me, "cooking.0", 9)) == (
            422,
            "The answer must be between 0 and 7, not 9.",
        )
    assert "between 10 and 80" in refusal(await me.put("/me/outcome", json={"value": 0}))[1]
    assert (await answer(me, "cooking.0", 7)).status_code == 200
    await site.step(INGEST)
    counts = (await (await site.owner()).get("/owner/counts")).json()
    assert (counts["outcome"]["refused"], counts["questions"]["cooking"]["refused"]) == (1, 1)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b'{"task": "cooking.0"}', 422),
        (b'{"task": "cooking.0", "value": NaN}', 422),
        (b'{"task": "cooking.0", "value": 1e999}', 422),
        (b'{"task": "cooking.0", "value": "three"}', 422),
        (b'{"task": "commute.0", "value": "Boat"}', 422),
        (b'{"task": "\xff", "value": 1}', 422),
        (b"[" * 30_000, 422),
        (b" " * 70_000, 413),
        (b'{"task": "cooking", "value": 1}', 404),
        (b'{"task": "cooking.00", "value": 1}', 404),
        (b'{"task": "nothing.0", "value": 1}', 404),
    ],
    ids=lambda value: str(value)[:44],
)
async def test_a_bad_request_gets_a_problem_and_stores_nothing(site, body, status):
    me = await site.join()
    stored = await site.replica.log.ends()
    assert refusal(await me.post("/me/answers", content=body))[0] == status
    assert await site.replica.log.ends() == stored


async def test_consent_and_the_outcome_come_first(site):
    assert refusal(await site.client().post("/participants", json={"consent": False}))[0] == 422
    me = await site.join(outcome=None)
    for response in (await me.get("/me/next"), await answer(me, "dog.0", 1)):
        assert refusal(response) == (409, "This study asks for your outcome (BMI) first.")


async def test_a_token_opens_only_its_own_role_in_its_own_study(site):
    me, owner = await site.join(), await site.owner()
    await site.serve(STUDY.replace('id = "bmi"', 'id = "other"'))
    assert refusal(await me.get("http://site/api/v1/studies/other/me"))[0] == 401
    assert refusal(await me.get("http://site/api/v1/studies/nowhere/me"))[0] == 404
    assert refusal(await me.get("/owner/queue"))[0] == 403
    assert refusal(await owner.get("/me"))[0] == 403
    assert refusal(await site.client().get("/me"))[0] == 401
    await site.replica.record(Author("other", "owner", 0).holds_token("expired", expires_ms=1))
    assert refusal(await site.client("expired").get("/owner/queue"))[0] == 401


async def test_an_outcome_keeps_the_fields_that_it_came_from(blank_site):
    me = await (await blank_site.serve(template_text("bmi"))).join(outcome=None)
    fields = {"height_cm": 180, "weight_kg": 81}
    mine = (await me.put("/me/outcome", json={"fields": fields})).json()
    assert (mine["outcome"], mine["fields"]) == (25, fields)
    assert refusal(await me.put("/me/outcome", json={"value": 25, "fields": fields}))[0] == 422


async def test_readings_add_up_to_an_average(blank_site):
    site = await blank_site.serve(template_text("energy"))
    me, (first, second, *_) = await site.join(outcome=None), site.study.rules.outcome.series.periods
    assert (await me.get("/me/next")).json()["task"]["question"]["core"]
    for readings, average in [({first: 300}, 300), ({second: 500}, 400), ({first: None}, 500)]:
        assert (await me.put("/me/outcome", json={"readings": readings})).json()["outcome"] == average


async def test_a_proposal_sent_twice_is_one_and_only_its_author_sees_it(site):
    me, other = await site.join(), await site.join()
    first, second = [(await me.post("/me/proposals", json=TEA)).json() for _ in range(2)]
    assert (first, first["status"], len(site.study.proposals)) == (second, "pending", 1)
    assert refusal(await other.get(f"/me/proposals/{first['id']}"))[0] == 404
    assert refusal(await answer(other, f"{first['id']}.0", 1))[0] == 404
    await site.step(MODERATION)
    assert (await answer(other, f"{first['id']}.0", 1)).status_code == 200


@pytest.mark.parametrize(
    "change",
    [{"answer": 21}, {"text": " "}, {"text": "x" * 501}, {"type": "yes_no"}, {"core": True}, {"min": 30}],
)
async def test_a_malformed_proposal_is_refused(site, change):
    assert refusal(await (await site.join()).post("/me/proposals", json=TEA | change))[0] == 422


async def test_a_flagged_proposal_waits_for_the_owner_whose_reason_reaches_its_author(site):
    me, owner = await site.join(), await site.owner()
    proposal = (await me.post("/me/proposals", json=TEA | {"text": "What is your BMI?"})).json()["id"]
    await site.step(MODERATION)
    fate = (await me.get(f"/me/proposals/{proposal}")).json()
    assert (fate["status"], len(fate["reasons"])) == ("held", 1)
    await owner.put(f"/owner/queue/{proposal}", json={"accept": False, "reason": "That is the outcome."})
    fate = (await me.get(f"/me/proposals/{proposal}")).json()
    assert (fate["status"], fate["reasons"]) == ("rejected", ["That is the outcome."])
    assert refusal(await owner.put(f"/owner/queue/{proposal}", json={"accept": True}))[0] == 409


async def test_a_prediction_follows_the_answers_and_not_the_participants_own_outcome(site):
    for index in range(40):
        await answer(await site.join(20 + 2 * (index % 8) + index % 3), "cooking.0", index % 8)
    me, predictions = await site.join(), []
    await answer(me, "cooking.0", 1)
    for outcome in (12, 79):
        await me.put("/me/outcome", json={"value": outcome})
        await site.step(MODELER)
        predictions.append((await me.get("/me")).json()["prediction"])
    assert [each["actual"] for each in predictions] == [12, 79]
    assert predictions[0]["value"] == predictions[1]["value"]
    assert (await answer(me, "cooking.1", 7)).json()["prediction"]["value"] > predictions[1]["value"] + 5


async def test_the_model_shows_nothing_about_one_person(site):
    for index in range(30):
        me = await site.join(79.123 if index == 7 else 20.111 + index % 8)
        await answer(me, "cooking.0", index % 8)
        if index in (0, 3, 29):
            await site.step(MODELER)
            model = (await site.client().get("/model")).text
            assert index - 9 <= json.loads(model)["examples"] <= index + 1
            assert not re.search(r"79\.1|20\.111|" + "|".join(site.study.participants), model)
            assert ((await me.get("/me")).json()["prediction"] is None) == (index < 29)


async def test_rate_limits_say_when_to_come_back(blank_site):
    site = await blank_site.serve(joins_per_day=2, writes_per_minute=2)
    me, other = await site.join(), await site.join()
    refused = await site.client().post("/participants", json={"consent": True})
    assert (refusal(refused)[0], int(refused.headers["retry-after"]) > 3000) == (429, True)
    statuses = [
        (await answer(who, task, 1)).status_code for who in (me, other) for task in ("dog.0", "sleep.0")
    ]
    assert statuses == [200, 429, 200, 429]


async def test_the_openapi_document_defines_every_shape_that_it_names(site):
    document = await site.browser().get("/openapi.json")
    named = set(re.findall(r"#/components/schemas/(\w+)", document.text))
    assert {"Task", "Result", "Problem"} <= named <= set(document.json()["components"]["schemas"])


async def test_a_recruit_whose_first_reply_was_lost_can_join_again_until_they_have_given_something(site):
    site.gateway.sealer = Sealer(("s" * 32,))

    async def join():
        return await site.client().post("/participants", json={"consent": True, "recruitment_id": "R1"})

    _lost, kept = await join(), (await join()).json()
    assert list(site.study.lookups.values()) == [kept["participant"]]
    await site.client(kept["token"]).put("/me/outcome", json={"value": 25})
    assert refusal(await join())[0] == 409
