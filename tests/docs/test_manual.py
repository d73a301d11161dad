"""The manual names every command, setting and key, its links lead somewhere, and its examples run."""

import re
from pathlib import Path

import click
import msgspec
import numpy as np
import pytest

from hunchwork.cli import main
from hunchwork.templates import template_text
from hunchwork_shared.study_file import StudyFile, parse_study
from tests.end_to_end.deployment import Deployment

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
MANUAL = "\n".join(PAGES.values())


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", PAGES[ROOT / page], re.DOTALL)[1]


def test_every_command_and_option_is_documented():
    options = {
        option.opts[-1] if not option.secondary_opts else option.secondary_opts[0]
        for command in main.commands.values()
        for option in command.params
        if isinstance(option, click.Option)
    }
    assert [each for each in options if not re.search(rf"{each}(?![\w-])", MANUAL)] == []
    assert [each for each in main.commands if f"`{each}`" not in PAGES[ROOT / "docs/reference.md"]] == []


def test_every_variable_is_documented():
    source = "".join(
        path.read_text() for folder in ("app", "services", "shared") for path in (ROOT / folder).rglob("*.py")
    )
    assert [each for each in set(re.findall(r"HUNCHWORK_[A-Z_]+", source)) if each not in MANUAL] == []


def test_every_key_of_a_study_file_is_documented():
    shapes = msgspec.json.schema(StudyFile)["$defs"].values()
    code = " ".join(
        re.findall(r"`([^`\n]+)`", PAGES[ROOT / "docs/studies.md"] + PAGES[ROOT / "docs/panels.md"])
    )
    keys = {key for shape in shapes for key in shape["properties"]}
    assert keys - set(re.findall(r"\w+", code)) == set()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    assert path.name == "README.md" or f"docs/{path.name}" in PAGES[ROOT / "README.md"]
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[path]):
        linked = (path.parent / target).resolve() if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[linked], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_smallest_study_file_is_valid():
    assert parse_study(example("docs/studies.md", "toml")).outcome.max == 80


def test_the_readmes_python_runs():
    rng = np.random.default_rng(0)
    names = {"X": (X := rng.normal(size=(60, 3))), "y": X[:, 0] + rng.normal(size=60) / 2, "X_new": X[:2]}
    exec(example("README.md", "python"), names)
    assert names["model"].verdict_ == "signal"


def test_the_clients_example_runs(tmp_path, capsys):
    with Deployment(tmp_path) as deployment:
        deployment.start(template_text("bmi"))
        exec(example("docs/agents.md", "python").replace("http://127.0.0.1:8000", deployment.url), {})
    assert capsys.readouterr().out == "too_little_data\n"
