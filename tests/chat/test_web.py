import re
from html import unescape

from hunchwork_gateway.ownership import issue_invitations
from hunchwork_gateway.participation import participation_of
from hunchwork_shared.sealing import Sealer
from tests.chat.world import SURVEY, with_rules


async def say(browser, page, text):
    asked = re.search(r'name="asked" value="(.*?)"', page.text)[1]
    return await browser.post(page.url, data={"asked": unescape(asked), "text": text})


async def chat(browser, *texts, path="/s/bmi/chat"):
    page = await browser.get(path)
    for text in texts:
        page = await say(browser, page, text)
    return page


async def test_the_chat_shares_the_cookie_and_binds_text_to_the_question_on_its_page(world):
    await world.serve()
    browser = world.browser()
    cooking = await chat(browser, "yes", "25")
    assert (await browser.get("/s/bmi/answer")).url.path == "/s/bmi/answer"
    await say(browser, cooking, "3")
    assert "not recorded" in (await say(browser, cooking, "yes")).text

    me = participation_of(world.gateway, world.study, next(iter(world.study.participants)))
    await me.reply("dog.0", 0)
    page = await chat(browser)
    assert re.search('id="prompt".*I sleep well', page.text)
    assert world.answers() == {"cooking": 3, "dog": 0}
    assert (await say(browser, page, "reminders")).url.path == "/s/bmi/reminders"
    assert "has been deleted" in (await chat(browser, "delete me", "yes")).text
    assert "Do you agree?" in (await chat(browser)).text


async def test_the_way_in_keeps_the_invitation_and_recruitment_id_and_stores_nothing_before_consent(world):
    rules = 'joining = "invitation"\nrecruitment = {}\neligibility = [{text = "Are you 18?"}]'
    await world.serve(with_rules(SURVEY, rules))
    (invitation,), browser = await issue_invitations(world.gateway.replica, "bmi", 1), world.browser()
    assert (await browser.get("/s/bmi/chat")).status_code == 403
    before, path = world.stored, f"/s/bmi/chat?invitation={invitation}&PROLIFIC_PID=worker7"
    assert "not for you" in (await chat(browser, "no", path=path)).text
    assert "yes or no" in (await chat(browser, "yes", "hmm", path=path)).text
    assert world.stored == before
    await chat(browser, "yes", "I agree", path=path)
    assert world.gateway.find_by_contact(world.study, "recruitment", "worker7") in world.study.participants
    (another,) = await issue_invitations(world.gateway.replica, "bmi", 1)
    links = (path, f"/s/bmi/chat?invitation={another}", "/s/bmi/chat?PROLIFIC_PID=worker8")
    assert ['id="prompt"' in (await browser.get(link)).text for link in links] == [True, False, False]


async def test_typed_text_stays_text_and_sealed_and_odd_requests_do_no_harm(world):
    await world.serve()
    browser = world.browser()
    page = await chat(browser, "yes", "25", "<script>{x} alert(1)</script>")
    assert ("<script>{x}" in page.text, "&lt;script&gt;{x}" in page.text) == (False, True)
    assert "alert(1)" not in world.stored
    for button in ("", "|", "x|t:cooking.0|7", "x|t:dog.0|5", "x|t:nothing.0|1", "x|t:|1", "x||/nothing"):
        assert (await browser.post(page.url, data={"button": button})).status_code == 200
    foreign = await browser.post(
        page.url, data={"text": "delete me"}, headers={"Sec-Fetch-Site": "cross-site"}
    )
    assert (foreign.status_code, world.answers()) == (403, {})


async def test_without_a_secret_the_chat_says_so_before_anyone_joins(world):
    await world.serve()
    world.gateway.sealer = Sealer()
    assert "HUNCHWORK_SECRET" in (await world.browser().get("/s/bmi/chat")).text


async def test_the_script_gets_the_next_prompt_in_one_request_and_numbers_follow_the_browsers_region(world):
    await world.serve()
    browser = world.browser(headers={"Accept-Language": "es-ES", "Prefer": "return=minimal"})
    page = await chat(browser, "sí", "25,125", "1,125")
    assert (page.history, "<html" in page.text, "have a dog" in page.text) == ([], False, True)
    assert (list(world.study.labels.values()), world.answers()) == ([25.125], {"cooking": 1.125})
