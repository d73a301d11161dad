"""The shortcuts that make a page quick change nothing in it."""

import pytest
from babel.numbers import format_decimal, format_percent
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import Environment

from hunchwork_gateway import language
from hunchwork_gateway.pages import templating
from hunchwork_ingest.service import INGEST
from hunchwork_modeler.service import MODELER
from tests.pages.crowd import crowd
from tests.studies.builders import STUDY

PAGES = ("", "/answer?done=1&after=dog", "/answers", "/results", "/propose", "/me", "/owner/dashboard")


def plain_jinja(code):
    ours = templating._environment.__wrapped__(code)
    plain = Environment(
        loader=ours.loader, autoescape=True, lstrip_blocks=True, extensions=["jinja2.ext.i18n"]
    )
    plain.install_gettext_callables(language.lookup, language.lookup_plural, newstyle=True)
    plain.globals, plain.filters = ours.globals | plain.globals, ours.filters
    return plain


@pytest.mark.parametrize("code", language.LANGUAGES)
async def test_pages_are_those_of_plain_jinja(blank_site, monkeypatch, code):
    site = await blank_site.serve(STUDY.replace('name = "BMI"', 'name = "<b>100% BMI"'))
    await site.replica.append(crowd(60))
    browser, owner = site.browser(), await site.owner()
    browser.headers["Accept-Language"] = code
    browser.cookies["hunchwork_owner"] = owner.headers["Authorization"].split()[1]
    await browser.post("/s/bmi", data={"consent": site.study.revision})
    await browser.post("/s/bmi/outcome", data={"value": "25"})
    await browser.post("/s/bmi/answer", data={"task": "dog.0", "value": "1"})
    await site.step(INGEST, MODELER)

    async def pages():
        return [(await browser.get(f"/s/bmi{each}")).raise_for_status().text for each in PAGES]

    quick = await pages()
    monkeypatch.setattr(templating, "_environment", {code: plain_jinja(code)}.get)
    assert quick == await pages()
    assert ("&lt;b&gt;100% BMI" in quick[1], "<b>100" in "".join(quick)) == (True, False)


@settings(derandomize=True, deadline=None)
@given(st.integers(-999, 999), st.integers(-5, 9), st.sampled_from(language.LANGUAGES))
def test_numbers_are_written_as_babel_writes_them(digits, power, code):
    number = float(f"{digits}e{power}")
    with language.speaking(code):
        written = [language.figure(number), language.whole(round(number)), language.percent(digits / 100)]
    assert [each.replace("−", "-") for each in written] == [
        format_decimal(number, locale=code, decimal_quantization=False),
        format_decimal(round(number), locale=code),
        format_percent(digits / 100, locale=code),
    ]
