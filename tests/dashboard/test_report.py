import asyncio
import re
from importlib.metadata import version

import pytest
from click.testing import CliRunner

from hunchwork.cli import main
from hunchwork.reporting.document import report_of
from hunchwork_modeler.inputs import Inputs
from hunchwork_modeler.publication import fit
from tests.dashboard.studies import MARKUP, arrive, panel, serving, survey, words
from tests.studies.builders import OWNER


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture(scope="module")
def history():
    history = survey(36, fits_at=(12, 24))
    arrive(history, 37, simulated=True)
    arrive(history, 38, agent="a-model")
    history.add(OWNER.excludes(0, ("person-1", "person-2"), True), OWNER.erases("person-5"))
    return history


@pytest.fixture(scope="module")
def report(history):
    return report_of(history.study).decode()


@pytest.fixture(scope="module")
def folder(history, tmp_path_factory):
    async def fill(folder):
        async with serving(history, folder, step=False):
            return folder

    return asyncio.run(fill(tmp_path_factory.mktemp("data")))


def test_the_methods_state_what_was_done(history, report):
    result, methods = fit(Inputs.of(history.study)).result, words(report, "methods")
    for fact in (
        f"Hunchwork {version('hunchwork')}",
        "Bongard et al.",
        "System II",
        "37 participants joined a survey",
        "1 participant was simulated.",
        "1 participant was an AI agent.",
        "excluded 2 participants.",
        "1 further participant had been erased.",
        "35 examples with a known outcome",
        "“linear” model",
        "10-fold cross-validation",
        f"R² was {round(result.skill.r2, 3)},",
        "significant to 4%, and of a false verdict to 5%",
    ):
        assert fact in methods
    assert "imported" not in methods
    assert "Examples 35 34" in words(report, "agents")


def test_it_holds_nothing_about_one_person_and_no_time(history, report):
    assert "person-" not in report
    assert not re.search(r"\d\d:\d\d|1970|\d{9}", report)
    assert "cook at home" in words(report, "ranking")
    for private in ("Have you ever been arrested?", "Are you a twin?"):
        assert private not in words(report, "ranking")
        assert re.search(rf"{re.escape(private)} Withheld[^?]* 35 0 0 –", words(report, "collected"))
    collected = words(report, "collected")
    assert re.search(r"Outcome Median \d+(\.\d)?; the middle half from", collected)
    yes = sum(
        history.answers(each)["dog"] for each in history.study.labels if each not in history.study.excluded
    )
    assert f"Yes {round(yes / 5) / 7:.0%} 35" in collected
    assert MARKUP in words(report)
    assert re.findall(r"<(?:script|img)|(?:href|src)=\"(?!#|data:)|url\(|@import", report) == []


def test_a_panels_report_names_no_member():
    report = words(report_of(panel().study).decode())
    assert "6 participants joined a panel" in report
    assert "leaving out one example at a time" in report
    assert "Car number 10 Price" in report
    assert not re.search(r"\bp\d\b", report)


def test_an_empty_study_claims_nothing():
    methods = words(report_of(survey(0).study).decode(), "methods")
    assert "too little to measure" in methods
    assert "R²" not in methods


def test_a_folder_and_its_exported_log_give_the_same_result(report, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("report", folder).output == "Wrote bmi-report.html.\n"
    assert run("export", folder, "-o", "log.jsonl").exit_code == 0
    assert run("report", "log.jsonl", "-o", "log.html").exit_code == 0
    for name in ("bmi-report.html", "log.html"):
        for section in ("methods", "ranking"):
            assert words((tmp_path / name).read_text("utf-8"), section) == words(report, section)


def test_it_is_written_in_the_language_asked_for(folder, tmp_path):
    run("report", folder, "--language", "es", "-o", tmp_path / "es.html")
    assert "validación cruzada" in words((tmp_path / "es.html").read_text("utf-8"), "methods")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o kept.html", "already exists"),
        ("-o nowhere/new.html", "Cannot write"),
        ("--language xx", "Choose en or es"),
        ("--study other", "other"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(folder, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kept.html").write_text("kept")
    refused = run("report", folder, *options.split())
    assert refused.exit_code == 1
    assert cause in refused.output
    assert [each.read_text() for each in tmp_path.iterdir()] == ["kept"]
