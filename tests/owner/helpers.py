from html import unescape
from html.parser import HTMLParser
from re import search


def problem(response):
    """The sentence that a page or the API refused something with."""
    assert response.status_code in (403, 404, 409, 413, 422), response.text
    if "json" in response.headers["content-type"]:
        return response.json()["detail"]
    return unescape(search(r'role="alert"[^>]*>(.*?)</p>', response.text)[1])


async def propose(participant, text, answer=1, **details):
    sent = await participant.post(
        "/me/proposals", json={"text": text, "type": "yes_no", "answer": answer} | details
    )
    return sent.raise_for_status().json()["id"]


async def answer(participant, **values):
    for question, value in values.items():
        (
            await participant.post("/me/answers", json={"task": f"{question}.0", "value": value})
        ).raise_for_status()


class Untouched(HTMLParser):
    """`fields` is what a browser would send for a page's forms, had nobody touched them."""

    def __init__(self, response):
        super().__init__()
        self.fields, self._open = {}, None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.fields[given["name"]] = given.get("value") or ""
        elif tag in ("select", "textarea"):
            self._open = (tag, given["name"])
        elif tag == "option" and ("selected" in given or self._open[1] not in self.fields):
            self.fields[self._open[1]] = given["value"]

    def handle_data(self, text):
        if self._open and self._open[0] == "textarea":
            self.fields[self._open[1]] = text.replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None


async def save(browser, path, changes):
    """Open a form, change these fields, and send it."""
    return await browser.post(path, data=Untouched(await browser.get(path)).fields | changes)
