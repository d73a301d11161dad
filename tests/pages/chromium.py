"""Chromium for the tests: pages that must stay quiet and local, and the accessibility check."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
VIOLATIONS = """async options => (await axe.run({resultTypes: ["violations"], ...options})).violations
    .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html} ${node.failureSummary}`))"""


@contextmanager
def browsing(chromium, *switches):
    """Yields `new_page(url, **context_options)`. Each page has cookies of its own."""
    complaints = []

    def note_console(message):
        # A refused form is a page like any other, though Chromium logs its status.
        if "the server responded with a status of 4" not in message.text:
            complaints.append(message.text)

    def note_request(request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", "localhost", None):
            complaints.append(f"{request.url} is on another host")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[*QUIET, *switches])

        def new_page(url, **options):
            page = browser.new_page(**{"viewport": PHONE, "locale": "en-GB"} | options)
            page.set_default_timeout(90_000)
            page.on("console", note_console)
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.on("request", note_request)
            page.goto(url)
            return page

        yield new_page
    assert complaints == [], complaints


def assert_accessible(page):
    """No WCAG 2.2 AA violation that axe can find, in light or dark, and nothing wider than the window."""
    page.evaluate(AXE_SCRIPT)
    for scheme, rules in (("dark", ["color-contrast", "link-in-text-block"]), ("light", WCAG_22_AA)):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        only = {"type": "tag" if rules is WCAG_22_AA else "rule", "values": rules}
        found = page.evaluate(VIOLATIONS, {"runOnly": only, "preload": False})
        assert found == [], f"{page.url} ({scheme}): {found}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} is too wide"


def click(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)
