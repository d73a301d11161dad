"""Real servers and a real browser for the tests that ask. One that is missing fails the test."""

import pytest
from hypothesis import HealthCheck, settings

from tests.infra import running_kafka, running_redis
from tests.infra.browser import find_chromium
from tests.pages.chromium import browsing

# The long cases, which scripts/faults runs.
collect_ignore = ["faults"]

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "hunchwork", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("hunchwork")


@pytest.fixture(scope="session")
def kafka():
    """The "host:port" of a broker that the whole run shares, so use topics and groups of your own."""
    with running_kafka() as address:
        yield address


@pytest.fixture(scope="session")
def redis_url():
    """The URL of a Redis that the whole run shares."""
    with running_redis() as url:
        yield url


@pytest.fixture(scope="session")
def chromium():
    """The path to give Playwright as `executable_path`."""
    return find_chromium()


@pytest.fixture
def new_page(chromium):
    """Opens a URL at a phone's width. A console message or a request to another host fails the test."""
    with browsing(chromium) as open_page:
        yield open_page
