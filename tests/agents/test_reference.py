import re

from tests.pages.chromium import assert_accessible


def test_the_api_page_shows_every_route_and_needs_no_other_host(survey, new_page):
    document = survey.http.get(f"{survey.url}/openapi.json").json()
    page = new_page(f"{survey.url}/docs")
    shown, html = page.locator("h3").all_inner_texts(), page.content()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            assert f"{method.upper()} {path}" in shown
            assert {"200", "default"} <= operation["responses"].keys()
            assert "security" in operation
    assert set(re.findall(r'href="#(\w+)"', html)) <= set(document["components"]["schemas"])
    assert_accessible(page)
