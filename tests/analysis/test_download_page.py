import re
import zipfile

from tests.end_to_end.deployment import Deployment
from tests.pages.chromium import assert_accessible
from tests.studies.builders import STUDY


def test_an_owner_downloads_a_workbook_in_a_browser(tmp_path, new_page):
    with Deployment(tmp_path) as deployment:
        server = deployment.start(STUDY)
        page = new_page(re.search(r"Owner login: +(\S+)", server.output("gateway"))[1])
        page.goto(f"{server.url}/s/bmi/owner/data")
        assert_accessible(page)
        page.get_by_label("Format").select_option("Excel")
        with page.expect_download(timeout=120_000) as download:
            page.get_by_role("button", name="Download the table").click()
        assert zipfile.ZipFile(download.value.path()).namelist() == ["bmi.xlsx", "bmi.codebook.xlsx"]
