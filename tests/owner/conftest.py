import pytest

from hunchwork_gateway.links import login_path
from hunchwork_gateway.ownership import issue_owner_token
from hunchwork_shared.events import DEPLOYMENT
from tests.gateway.conftest import blank_site, site

__all__ = ["blank_site", "site"]


@pytest.fixture
def signed_in(blank_site):
    """A browser that has followed the login link of a study's owner, or the administrator's."""

    async def sign_in(study_id=DEPLOYMENT):
        browser = blank_site.browser()
        await browser.get(login_path(study_id, await issue_owner_token(blank_site.replica, study_id)))
        return browser

    return sign_in
