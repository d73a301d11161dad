"""Limits on text, nesting, questions and proposals."""

import json

import pytest

from hunchwork_gateway.participation import survey as surveys
from hunchwork_gateway.web import MAX_BODY_BYTES
from hunchwork_shared.questions import MAX_TEXT_LENGTH
from tests.guards.permissions import KEY_HOLDER, WHO_MAY, insider, is_page
from tests.guards.stage import API, staged

WRITES = [route for route, who in WHO_MAY.items() if route[0] == "P" and who != KEY_HOLDER]


async def propose(stage, text, token=None):
    proposal = {"text": text, "type": "yes_no", "answer": 1}
    return await stage.call(f"POST {API}/me/proposals", token or stage.tokens["participant"], json=proposal)


async def test_no_route_reads_an_endless_body(survey):
    for route in WRITES:
        sent = 0

        async def endless():
            nonlocal sent
            yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
            while sent < 3 << 20:
                sent += 1 << 16
                yield b"x" * (1 << 16)

        headers = {"Content-Type": "multipart/form-data; boundary=b"}
        response = await survey.call(route, survey.tokens[insider(route)], content=endless(), headers=headers)
        assert sent < 1.1 * (1 << 20), route
        assert response.status_code in (413, 422) or not sent, route


async def test_a_body_may_reach_the_limit(survey):
    body = '{"consent": true}'.ljust(MAX_BODY_BYTES)
    replies = [
        await survey.call(f"POST {API}/participants", None, content=each) for each in (body, body + " ")
    ]
    assert [each.status_code for each in replies] == [200, 413]


@pytest.mark.parametrize(
    "value",
    [
        "[" * 30_000 + "]" * 30_000,
        "[" * 700 + "]" * 700,
        '"\\ud800"',
        '"\\u0000"',
        "1e999",
        "9" * 5_000,
        "9" * 30,
    ],
    ids=["deep", "fairly deep", "surrogate", "NUL", "exponent", "digits", "beyond 64 bits"],
)
async def test_odd_json_is_never_a_500(kind, value):
    keys = ("value", "text", "min", "outcome", "free_proposals", "description", "count", "name", "set_aside")
    async with staged(kind) as stage:
        for route in (each for each in WRITES if not is_page(each) and "spreadsheet" not in each):
            for key in keys if "PATCH" in route else keys[:1]:
                body = f'{{"{key}": {value}}}'
                response = await stage.call(route, stage.tokens[insider(route)], content=body)
                assert response.status_code < 500, route
        assert stage.replica.studies.undecodable == 0


async def test_a_questions_text_may_reach_the_limit(survey):
    replies = [await propose(survey, "é" * length) for length in (MAX_TEXT_LENGTH, MAX_TEXT_LENGTH + 1)]
    assert [each.status_code for each in replies] == [200, 422]


async def test_a_refused_outcome_stores_no_long_text(survey):
    report = json.dumps({"fields": {"x" * 60_000: 1}})
    response = await survey.call(f"PUT {API}/me/outcome", survey.tokens["participant"], content=report)
    assert response.status_code == 422
    assert "x" * 100 not in survey.stored


async def test_proposals_wait_only_so_many_at_a_time(survey, monkeypatch):
    monkeypatch.setattr(surveys, "MOST_WAITING", 2)
    taken, refused, repeated = [await propose(survey, text) for text in ("Tea?", "Milk?", "Tea?")]
    assert (taken.status_code, refused.status_code, repeated.status_code) == (200, 409, 200)
    await survey.owner.decide(taken.json()["id"], accept=True)
    assert (await propose(survey, "Milk?")).is_success


async def test_a_crowd_cannot_propose_past_the_most_questions(survey, monkeypatch):
    monkeypatch.setattr(surveys, "MAX_QUESTIONS", len(survey.study.columns) + 2)
    assert [(await propose(survey, text)).status_code for text in ("Tea?", "Milk?")] == [200, 409]


async def test_someone_whose_proposals_keep_being_rejected_is_stopped(survey, monkeypatch):
    monkeypatch.setattr(surveys, "MOST_REJECTED", 2)
    for text in ("Tea?", "Milk?"):
        await survey.owner.decide((await propose(survey, text)).json()["id"], accept=False)
    other = await survey.join()
    await (await survey.me(other)).report_value(25.0)
    assert [(await propose(survey, "Rum?", who)).status_code for who in (None, other)] == [409, 200]


@pytest.mark.parametrize(
    "text",
    [
        "a." * 2_000 + "a = 1",
        "[" + '"a" . ' * 2_000 + "a]",
        "a = {" + "a." * 2_000 + "a = 1}",
        "a = " + "[" * 2_000,
    ],
    ids=["key", "header", "inline", "lists"],
)
async def test_a_deeply_nested_study_file_is_refused(survey, text):
    response = await survey.call(
        "POST /admin/file", survey.tokens["administrator"], files={"file": ("a", text)}
    )
    assert (response.status_code, "nested too deeply" in response.text) == (422, True)
