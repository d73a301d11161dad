"""Finds every form on the pages, and spoils its fields. An error that is not handled fails the request."""

import random
import re
from html.parser import HTMLParser
from urllib.parse import quote, urlencode, urljoin, urlsplit

import pytest

from hunchwork_gateway.pages.owner.settings import SECTIONS
from tests.guards.hostile import PIECES
from tests.guards.permissions import WHO_MAY, insider, is_page
from tests.guards.stage import EFFORT, PAGES, staged

QUERY_KEYS = "page start seen done item show like near change format long backup invitation key after token"
# These would end the study or the visit for the forms after them.
ENDINGS = ("/leave", "/logout", "/me/delete", "/erasure", "/me/revocations", "/status")
RULES = 'joining = "open"\nrecruitment = {completion_code = "DONE"}'


class Forms(HTMLParser):
    """Each form's target, its fields as the page fills them, and its named buttons."""

    def __init__(self, page):
        super().__init__()
        self.path, self.found, self.select = page.url.path, [], None
        self.feed(page.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.found.append((urlsplit(urljoin(self.path, given.get("action", ""))).path, {}, [{}]))
        elif self.found and tag == "button" and "name" in given:
            self.found[-1][2].append({given["name"]: given.get("value", "")})
        elif self.found and tag == "option" and (not self.found[-1][1][self.select] or "selected" in given):
            self.found[-1][1][self.select] = given.get("value", "")
        elif self.found and tag in ("input", "textarea", "select") and "name" in given:
            self.select = given["name"]
            if given.get("type") != "checkbox" or "checked" in given or "required" in given:
                filling = "3" if "required" in given and tag != "select" else ""
                self.found[-1][1].setdefault(given["name"], given.get("value") or filling)


def spoiled(fields):
    return urlencode(fields, errors="surrogatepass")


def assert_handled(response, sent):
    assert response.status_code < 500, (response.url, sent)
    assert '"><script>' not in response.text or "html" not in response.headers["content-type"], response.url
    assert re.match(r"(http://site)?/(?![/\\])", response.headers.get("location", "/")), (response.url, sent)


def pages():
    sections = [(f"GET {PAGES}/owner/settings/{each}", "owner") for each in SECTIONS]
    routes = [(each, insider(each)) for each in WHO_MAY if each.startswith("GET") and is_page(each)]
    return [*routes, (f"GET {PAGES}/chat", "participant"), *sections]


async def test_no_spoiled_field_breaks_a_form_or_a_page_that_shows_it(kind):
    chance, targets = random.Random(0), set()
    async with staged(kind, RULES) as stage:
        for route, role in pages():
            page = await stage.call(route, stage.tokens[role])
            for number in range(len(Forms(page).found)):
                target, fields, _ = Forms(page).found[number]
                if (target, *fields) in targets or target.endswith(ENDINGS):
                    continue
                targets.add((target, *fields))
                for name in [*fields, "unknown"] * EFFORT:
                    await send_spoiled(stage, route, role, number, name, chance)
        assert len({target for target, *_ in targets}) > 20
        for role in ("participant", "owner"):
            await stage.gateway.actor(stage.study, stage.tokens[role])  # nobody was signed out on the way
        await stage.publish()
        for route, role in pages():
            assert_handled(await stage.call(route, stage.tokens[role]), route)


async def send_spoiled(stage, route, role, number, name, chance):
    # Afresh, because a form that was taken has moved its revision or its task on.
    for target, fields, buttons in Forms(await stage.call(route, stage.tokens[role])).found[
        number : number + 1
    ]:
        sent = fields | chance.choice(buttons) | {name: chance.choice(PIECES)}
        assert_handled(await stage.client(stage.tokens[role]).post(target, content=spoiled(sent)), sent)


async def test_no_spoiled_address_or_header_breaks_a_route(kind):
    chance = random.Random(0)
    async with staged(kind, RULES) as stage:
        for route in [each for each in WHO_MAY if each.startswith("GET")] * EFFORT:
            client, pattern = stage.client(stage.tokens[insider(route)]), route.split()[1]
            piece = quote(chance.choice(PIECES), safe="", errors="surrogatepass")
            query = spoiled({key: chance.choice(PIECES) for key in chance.sample(QUERY_KEYS.split(), 5)})
            header = chance.choice(PIECES).encode(errors="surrogatepass")
            cookies = client.headers.get("cookie", "").encode() + b"; hunchwork_visits=" + header + b".1"
            headers = {"Accept-Language": header, "Cookie": cookies}
            assert_handled(await client.get(f"{stage.path(pattern)}?{query}", headers=headers), query)
            if "{" in pattern and piece:
                assert_handled(await client.get(stage.path(re.sub(r"{\w+}$", piece, pattern))), piece)


@pytest.mark.parametrize("spoken", ["en", "es"])
async def test_nothing_said_breaks_a_chat(kind, spoken):
    chance, words = random.Random(0), ("yes", "3", "propose", "skip", "back", "number", "continue", "results")
    async with staged(kind, f'language = "{spoken}"') as stage:
        cookies, chat = {"hunchwork_participant": stage.tokens["participant"]}, stage.path(PAGES + "/chat")
        client = stage.client(cookies=cookies, follow_redirects=True)
        for _ in range(25 * EFFORT):
            page = await client.get(chat)
            fields = {name: text for _, filled, _ in Forms(page).found for name, text in filled.items()}
            buttons = [button for *_, named in Forms(page).found for button in named]
            typed = [
                {chance.choice(("text", "text", "button")): chance.choice(each)} for each in (PIECES, words)
            ]
            sent = fields | chance.choice([*typed, typed[0], chance.choice(buttons or [{}])])
            assert_handled(await client.post(chat, content=spoiled(sent)), sent)
