import asyncio
import socket
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

from hunchwork.reporting.document import report_of
from hunchwork_ingest.service import INGEST
from tests.dashboard.studies import arrive, panel, serving, survey
from tests.pages.chromium import DESKTOP, assert_accessible
from tests.studies.builders import author

A_MINUTE_MS = 60_000


@contextmanager
def listening(history, folder):
    """Yields the site, and a way to call its coroutines from this thread."""

    @asynccontextmanager
    async def served():
        async with serving(history, folder) as site:
            with socket.create_server(("127.0.0.1", 0)) as listener:
                site.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
                server = uvicorn.Server(uvicorn.Config(site.app, log_config=None, lifespan="off"))
                running = asyncio.create_task(server.serve([listener]))
                yield site
                server.should_exit = True
                await running

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(served()) as site:
        yield site, portal.call


def opened(new_page, site, **options):
    page = new_page(site.url + site.login, **options)
    if options.get("java_script_enabled", True):
        page.clock.install()
    page.goto(site.url + site.dashboard)
    return page


def test_a_surveys_dashboard_updates_in_place_until_it_is_paused(new_page, tmp_path):
    history = survey(20, fits_at=(10, 15))
    with listening(history, tmp_path) as (site, call):

        def grow(number):
            before = len(history.events)
            history.add(arrive(history, number).is_refused("cooking", 8))
            call(site.replica.append, history.events[before:])
            call(site.step, INGEST)

        def shows(count):
            for _ in range(600):
                page.clock.fast_forward(5_000)
                if people.inner_text() == str(count):
                    return True
                page.wait_for_timeout(100)
            return False

        page = opened(new_page, site)
        people, table = page.locator("#verdict dd").first, page.locator("#matrix-table summary")
        table.press("Enter")
        assert_accessible(page)
        grow(21)
        assert shows(21)
        expect(table).to_be_focused()
        expect(page.locator("#matrix-table table")).to_be_visible()
        fresh = opened(new_page, site, java_script_enabled=False)
        assert page.locator("#dashboard").text_content() == fresh.locator("#dashboard").text_content()
        expect(fresh.get_by_role("link", name="Refresh")).to_be_visible()
        expect(fresh.get_by_role("button", name="Pause updates")).to_have_count(0)

        page.get_by_role("button", name="Pause updates").click()
        grow(22)
        page.clock.run_for(A_MINUTE_MS)
        page.wait_for_timeout(500)
        assert people.inner_text() == "21"
        page.get_by_role("button", name="Resume updates").click()
        assert shows(22)


def test_a_panels_dashboard_and_a_report_are_accessible(new_page, tmp_path):
    with listening(panel(), tmp_path) as (site, _):
        page = opened(new_page, site, locale="es")
        expect(page.locator("#members")).to_be_visible()
        assert_accessible(page)
        page.close()

    history = survey(20, fits_at=(10, 15))
    history.add(author("person-1").is_refused("cooking", 8))
    arrive(history, 21, agent="a-model")
    (tmp_path / "report.html").write_bytes(report_of(history.study))
    page = new_page((tmp_path / "report.html").as_uri(), viewport=DESKTOP)
    expect(page.locator("svg[role=img]")).to_have_count(8)
    assert_accessible(page)
