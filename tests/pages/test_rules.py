"""The participant's side of a study's rules, through the pages and the API."""

import re

import pytest

from hunchwork_gateway import language
from hunchwork_gateway.ownership import issue_invitations, issue_owner_token
from hunchwork_gateway.typed_numbers import typed_number
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_shared.authors import Author, now_ms
from hunchwork_shared.errors import Invalid, Unavailable
from hunchwork_shared.events import ANYONE
from hunchwork_shared.sealing import Sealer
from tests.pages.crowd import crowd
from tests.studies.builders import OWNER, STUDY, author

HOME = "/s/bmi"
HUNCH = {"text": "Do you keep bees?", "type": "yes_no", "answer_yes_no": "1"}


def ruled(lines):
    return STUDY.replace("[outcome]", f"{lines}\n[outcome]")


async def member(site, **form):
    browser = site.browser()
    await browser.post(HOME, data={"consent": site.study.revision, **form})
    await browser.post(f"{HOME}/outcome", data={"value": "25"})
    return browser


@pytest.mark.parametrize(
    ("rule", "has_results", "has_feedback"),
    [
        ('results = "participants"', True, True),
        ('results = "owner"', False, True),
        ("feedback = false", True, False),
    ],
)
async def test_results_and_feedback_show_only_where_the_rules_allow(
    blank_site, rule, has_results, has_feedback
):
    site = await blank_site.serve(ruled(rule))
    await site.replica.append(crowd(30))
    await site.step(INGEST, MODELER)
    browser = await member(site)
    after = await browser.post(f"{HOME}/answer", data={"task": "cooking.0", "value": "7"})
    listing, home = (await browser.get(f"{HOME}/answers")).text, (await browser.get(HOME)).text
    feedback = {
        'id="feedback"' in after.text,
        'id="predicted"' in home,
        'id="place"' in home,
        "Your band" in listing,
    }
    assert feedback == {has_feedback}
    assert ("Power " in listing) == has_results
    for path in (f"{HOME}/results", f"{HOME}/board"):
        assert (await browser.get(path)).is_success == has_results
        assert (await site.browser().get(path)).is_success == ("results" not in rule)
    figures = await (await site.join()).get("/figures")
    assert bool(figures.json().get("bands")) == (has_results and has_feedback)


async def test_the_ineligible_leave_no_trace(blank_site):
    site = await blank_site.serve(
        ruled('eligibility = [{ text = "Adult?" }, { text = "Pregnant?", answer = false }]')
    )
    position = site.study.position
    for answers, status in (({"eligible0": "yes"}, 422), ({"eligible0": "yes", "eligible1": "yes"}, 403)):
        assert (await site.browser().post(HOME, data={"consent": "0", **answers})).status_code == status
    assert site.study.position == position
    await member(site, eligible0="yes", eligible1="no")
    assert (
        await site.client().post("/participants", json={"consent": True, "eligibility": [True, False]})
    ).is_success
    assert len(site.study.participants) == 2


async def test_a_recruit_joins_once_and_earns_the_code(blank_site):
    site = await blank_site.serve(ruled('recruitment = { completion_code = "C0DE", replies = 2 }'))
    site.gateway.sealer = Sealer(("s" * 32,))
    assert 'name="recruitment_id" value="r1"' in (await site.browser().get(f"{HOME}?PROLIFIC_PID=r1")).text
    browser = await member(site, recruitment_id="r1")
    pages = [
        await browser.post(f"{HOME}/answer", data={"task": f"{each}.0", "value": "1"})
        for each in ("dog", "sleep")
    ]
    assert ["C0DE" in page.text for page in pages] == [False, True]
    assert (await browser.get(f"{HOME}/me/download")).json()["contacts"] == {"recruitment": "r1"}
    assert "Someone else is signed in" not in (await browser.get(f"{HOME}?PROLIFIC_PID=r1")).text
    assert "Someone else is signed in" in (await browser.get(f"{HOME}?PROLIFIC_PID=r2")).text
    assert (await site.browser().post(HOME, data={"consent": "0", "recruitment_id": "r1"})).status_code == 409


async def test_a_personal_invitation_brings_its_person_back_and_a_shared_one_nobody(blank_site):
    site = await blank_site.serve(ruled('joining = "invitation"'))
    (personal,) = await issue_invitations(site.replica, "bmi", 1)
    await site.replica.record(author(ANYONE).holds_token("shared"))
    await member(site, invitation=personal)
    other = await member(site, invitation="shared")
    assert 'id="actual">25' in (await site.browser().get(f"{HOME}?invitation={personal}")).text
    assert "Before you start" in (await site.browser().get(f"{HOME}?invitation=shared")).text
    assert "Someone else is signed in" in (await other.get(f"{HOME}?invitation={personal}")).text
    assert (len(site.study.participants), (await site.browser().get(HOME)).status_code) == (2, 403)


async def test_not_me_revokes_this_device_but_not_the_private_link(site):
    browser = await member(site)
    token = browser.cookies["hunchwork_participant"]
    link = re.search(r"http://site\S+token=[\w-]+", (await browser.post(f"{HOME}/me/link")).text)[0]
    await browser.post(f"{HOME}/leave")
    assert (await site.client(token).get("/me")).status_code == 401
    assert 'id="actual">25' in (await browser.get(link)).text
    await browser.post(f"{HOME}/me/revocations")
    assert (await site.browser().get(link)).status_code == 403


@pytest.mark.parametrize("status", ["paused", "closed"])
async def test_a_study_that_is_not_open_asks_nothing_but_still_deletes(site, status):
    browser = await member(site)
    await site.replica.record(OWNER.sets_status(0, status))
    for page in (
        await site.browser().get(HOME),
        await browser.get(f"{HOME}/propose"),
        await browser.post(f"{HOME}/answer", data={"task": "dog.0", "value": "1"}),
    ):
        assert status in page.text
        assert "<form" not in page.text
    assert (await browser.post(f"{HOME}/me/delete")).status_code == 422
    await browser.post(f"{HOME}/me/delete", data={"confirm": "on"})
    assert site.study.participants == {}


async def test_an_account_through_the_api(site):
    me = await site.join()
    for edit in (0, 1):
        await me.post("/me/answers", json={"task": f"dog.{edit}", "value": edit})
    second = site.client((await me.post("/me/tokens")).json()["token"])
    name = (await second.put("/me/preferences", json={"credited": True})).json()["pseudonym"]
    data = (await me.get("/me/export")).json()
    assert (data["pseudonym"], data["answers"][0]["value"], data["answers"][0]["earlier"]) == (name, 1, [0])
    await site.serve(ruled('consent = "New terms."'))
    assert (await me.get("/me")).json()["owes_consent"]
    await me.post("/me/consent", json={"consent": True})
    assert (await me.post("/me/answers", json={"task": "sleep.0", "value": 2})).is_success
    await me.delete("/me")
    assert ((await second.get("/me")).status_code, site.study.labels) == (401, {})


async def test_rejected_text_reaches_its_author_only(site):
    proposer, other = await member(site), await member(site)
    await proposer.post(f"{HOME}/propose", data=HUNCH)
    await site.replica.record(Author("bmi", "owner", now_ms()).rejects("review", *site.study.proposals, ()))
    await site.step(INGEST, MODELER)
    assert re.search("Not accepted.*keep bees", (await proposer.get(HOME)).text, re.DOTALL)
    pages = [await other.get(HOME + path) for path in ("", "/answer", "/propose", "/results", "/board")]
    pages += [await other.post(f"{HOME}/preview", data={"text": "bees"}), await site.client().get("/model")]
    assert [page.url for page in pages if "keep bees" in page.text or not page.is_success] == []


async def test_what_was_typed_is_kept_while_the_log_is_unreachable(site, monkeypatch):
    async def unreachable(*_):
        raise Unavailable("The log is down.")

    browser = await member(site)
    for method in ("append", "ends"):
        monkeypatch.setattr(site.replica.log, method, unreachable)
    for sender, path, form, kept in (
        (browser, "/answer", {"task": "cooking.0", "value": "3,5"}, 'value="3,5"'),
        (browser, "/outcome", {"value": "26.1"}, 'value="26.1"'),
        (browser, "/propose", HUNCH, 'value="Do you keep bees?"'),
        (site.browser(), "", {"consent": "0"}, "required checked"),
    ):
        page = await sender.post(HOME + path, data=form)
        assert (page.status_code, kept in page.text) == (503, True)


async def test_only_the_embedded_pages_can_be_framed_and_they_are_never_the_owners(blank_site):
    site = await blank_site.serve()
    assert (await site.browser().get(f"{HOME}/embed")).status_code == 404
    await site.serve(ruled('embed_origins = ["https://example.org"]'))
    browser = site.browser()
    await browser.get(f"{HOME}/owner/login", params={"token": await issue_owner_token(site.replica, "bmi")})
    for path, ancestors in (("", "'none'"), ("/embed", "https://example.org")):
        assert (await browser.get(HOME + path)).headers["content-security-policy"].endswith(ancestors)
    assert [(await browser.get(HOME + path)).status_code for path in ("/owner", "/embed/-/owner")] == [
        200,
        401,
    ]


async def test_a_round_ends_after_eight_tasks(site):
    page = await (await member(site)).post(
        f"{HOME}/answer", data={"task": "dog.0", "value": "1", "done": "7"}
    )
    assert "Another round" in page.text


async def test_the_answer_page_and_its_assets_are_under_100_kb(site):
    browser = await member(site)
    page = await browser.get(f"{HOME}/answer")
    assets = [await browser.get(path) for path in set(re.findall(r'"(/static/[^"]+)"', page.text))]
    assert [each.status_code for each in assets] == [200] * 3
    assert sum(len(each.content) for each in (page, *assets)) < 100_000


async def test_the_studys_language_overrules_the_browsers_in_errors_too(blank_site):
    site = await blank_site.serve(ruled('language = "es"'))
    form, headers = {"task": "cooking.0", "value": "7,5"}, {"Accept-Language": "en"}
    page = await (await member(site)).post(f"{HOME}/answer", data=form, headers=headers)
    assert '<html lang="es">' in page.text
    assert "La respuesta debe estar entre 0 y 7, no 7,5." in page.text


@pytest.mark.parametrize("code", language.LANGUAGES)
@pytest.mark.parametrize("number", [0.125, 1.234, 1234, -12.5, 1234567.891, 1e-7])
def test_a_number_put_back_into_a_form_reads_the_same(code, number):
    with language.speaking(code):
        assert typed_number(language.typed(number), code) == number


def test_an_ambiguous_number_is_read_by_the_locale_or_refused():
    with language.speaking("es"):
        assert [typed_number(each, "es") for each in ("1.200", "1,200", "1.5")] == [1200, 1.2, 1.5]
    with pytest.raises(Invalid, match="could mean"):
        typed_number("1,200", "")
