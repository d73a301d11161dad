import io
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import hunchwork
from hunchwork_gateway.ownership import issue_owner_token
from hunchwork_gateway.scratch import remove_abandoned, scratch_folder
from tests.end_to_end.deployment import Deployment, eventually
from tests.gateway.conftest import blank_site, site  # noqa: F401
from tests.studies.builders import STUDY


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


async def test_an_owner_downloads_a_backup_that_lacks_whoever_was_erased(site, scratch, tmp_path):  # noqa: F811
    await site.join(25)
    (await (await site.join(33)).delete("/me")).raise_for_status()
    reply = await (await site.owner()).get("/owner/export", params={"backup": "true"})
    assert "bmi-backup.jsonl" in reply.headers["content-disposition"]
    assert b'"value":33' not in reply.content
    (tmp_path / "backup.jsonl").write_bytes(reply.content)
    assert hunchwork.replay(tmp_path / "backup.jsonl").study.credentials == site.study.credentials
    assert not list(scratch.glob("hunchwork*"))


async def test_the_page_gives_a_table_with_its_codebook(site):  # noqa: F811
    await site.join(25)
    browser = site.browser()
    await browser.get("/s/bmi/owner/login", params={"token": await issue_owner_token(site.replica, "bmi")})
    assert 'action="/s/bmi/owner/data/download"' in (await browser.get("/s/bmi/owner/data")).text
    reply = await browser.get("/s/bmi/owner/data/download", params={"format": "csv", "long": "true"})
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    assert archive.namelist() == ["bmi-long.csv", "bmi-long.codebook.csv"]
    assert b",BMI,25,live" in archive.read("bmi-long.csv")
    refused = await browser.get("/s/bmi/owner/data/download", params={"format": "doc"})
    assert (refused.status_code, "There is no format" in refused.text) == (422, True)


async def test_nobody_else_downloads(site):  # noqa: F811
    assert (await (await site.join()).get("/owner/export")).status_code == 403
    assert (await site.client().get("/owner/export")).status_code == 401
    assert (await site.browser().get("/s/bmi/owner/data/download")).status_code == 401


def test_a_copy_of_the_log_is_left_alone_while_it_is_in_use(scratch):
    with scratch_folder() as folder:
        remove_abandoned()
        assert folder.exists()
    assert not list(scratch.iterdir())


def test_the_next_gateway_removes_the_copy_that_a_killed_one_left(scratch, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(scratch))
    with Deployment(tmp_path) as deployment, ThreadPoolExecutor() as browser:
        deployment.start(STUDY).join(25)
        browser.submit(deployment.owner, "GET", "/owner/export")
        [copy] = eventually(lambda: list(scratch.glob("hunchwork*/files/log")))
        deployment.kill("gateway")
        assert copy.parent.exists()
        deployment.start_gateway()
        eventually(lambda: not list(scratch.glob("hunchwork*")))
