import pytest

from hunchwork.templates import template_text
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from hunchwork_moderation.service import MODERATION
from tests.studies.builders import STUDY

MARKUP = "<script>alert(1)</script>"


async def joined(site):
    browser = site.browser()
    await browser.post(f"/s/{site.study.id}", data={"consent": site.study.revision})
    return browser


async def test_users_text_stays_text_on_every_page(site):
    browser, owner = await joined(site), await site.owner()
    await browser.post("/s/bmi/outcome", data={"value": "25"})
    form = {"text": MARKUP, "type": "choice", "option0": MARKUP, "option3": "No", "answer_choice": "0"}
    await browser.post("/s/bmi/propose", data=form)
    (proposal,) = site.study.proposals
    token = owner.headers["authorization"].removeprefix("Bearer ")
    await browser.get("/s/bmi/owner/login", params={"token": token})
    pages = [await browser.get("/s/bmi/owner/queue")]
    await browser.post(f"/s/bmi/owner/queue/{proposal}", data={"decision": "accept"})
    await site.step(MODERATION, INGEST, MODELER)
    paths = ("propose", "answers", f"answer?change={proposal}", "results", "owner/questions", "owner/audit")
    pages += [await browser.get(f"/s/bmi/{path}") for path in paths]
    pages.append(await browser.post("/s/bmi/answer", data={"task": "cooking.0", "value": f'">{MARKUP}'}))
    for page in pages:
        assert "&lt;script&gt;" in page.text
        assert "<script>" not in page.text


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "http://elsewhere"}])
async def test_a_form_from_another_site_is_ignored(site, headers):
    response = await (await joined(site)).post("/s/bmi/outcome", data={"value": "25"}, headers=headers)
    assert (response.status_code, site.study.labels) == (403, {})


async def test_joining_twice_keeps_the_first_identity(site):
    await (await joined(site)).post("/s/bmi", data={"consent": "0"})
    assert len(site.study.participants) == 1


async def test_consent_to_terms_that_have_since_changed_is_asked_again(site):
    await site.serve(STUDY.replace("[outcome]", 'consent = "New terms."\n[outcome]'))
    response = await site.browser().post("/s/bmi", data={"consent": "0"})
    assert (response.status_code, "New terms." in response.text, site.study.participants) == (422, True, {})


async def test_a_stranger_is_sent_to_the_consent_page_and_kept_from_the_owners(site):
    assert "Before you start" in (await site.browser().get("/s/bmi/answers")).text
    assert (await (await joined(site)).get("/s/bmi/owner")).status_code == 401
    assert (await site.browser().get("/s/nowhere")).status_code == 404


async def test_a_series_form_keeps_what_was_typed_when_one_reading_is_refused(blank_site):
    site = await blank_site.serve(template_text("energy"))
    browser, (first, second, *_) = await joined(site), site.study.rules.outcome.series.periods
    refused = await browser.post("/s/energy/outcome", data={first: "310,5", second: "46575"})
    assert f"The reading for {second} must be between" in refused.text
    assert 'value="310,5"' in refused.text
    await browser.post("/s/energy/outcome", data={first: "310,5", second: "289.5"})
    assert list(site.study.labels.values()) == [300]
