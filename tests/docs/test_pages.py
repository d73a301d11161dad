"""Every link, file and command that the manual mentions is there."""

import re
import shlex
import subprocess

import pytest

from hunchwork.cli import main
from tests.docs.manual import PAGES, PATHS, ROOT, blocks, code, headings, listed, prose

FILES = subprocess.check_output(["git", "ls-files", "--cached", "--others", "--exclude-standard"], cwd=ROOT)
TREE = "".join(f"/{name}\n" for name in FILES.decode().splitlines() if (ROOT / name).exists())
SOURCE_PATH = re.compile(
    r"(?<![\w/.=-])(?:(?:\.ci|app|benchmarks|deploy|docs|scripts|services|shared|tests)/[\w./-]*"
    r"|\w[\w/]*(?:\.py|/)(?![\w{]))"
)

each_page = pytest.mark.parametrize("page", PAGES)


def snippets(page):
    return code(prose(page)) + [
        line for each in blocks(page) if each.language == "sh" for line in each.commands
    ]


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\((?:docs/)?([\w-]+\.md)", PAGES["README.md"]))
    assert linked == PAGES.keys() - {"README.md", "CHANGELOG.md"}


@each_page
def test_links_and_images_lead_somewhere(page):
    for target in re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"]*)', prose(page)):
        file, _, anchor = target.partition("#")
        linked = PATHS[page].parent / (file or page)
        assert linked.exists(), target
        if anchor:
            titles = headings(prose(linked.name))
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in titles]


def test_source_paths_exist():
    named = {path for page in PAGES for each in snippets(page) for path in SOURCE_PATH.findall(each)}
    assert "app/hunchwork/" in named
    assert [path for path in named if not re.search(rf"/{re.escape(path.rstrip('/'))}[/\n]", TREE)] == []


def test_source_comments_point_to_pages_that_exist():
    pointers = subprocess.check_output(["git", "grep", "-ohE", r"docs/[a-z-]+\.md"], cwd=ROOT, text=True)
    assert {each.removeprefix("docs/") for each in pointers.split()} <= PAGES.keys()


@each_page
def test_commands_in_passing_take_the_options_shown(page):
    for name, rest in re.findall(r"(?<![\w-])(?<!-n )hunchwork ([a-z]+)(.*)", "\n".join(snippets(page))):
        taken = {flag for each in main.get_command(None, name).params for flag in each.opts}
        assert {word for word in shlex.split(rest) if word.startswith("-")} <= taken


def test_options_in_passing_exist():
    named = {each for page in PAGES.keys() - {"benchmarks.md"} for each in code(prose(page))}
    assert {each.split()[0] for each in named if each.startswith("--")} <= {
        "--help",
        *listed(PAGES["reference.md"]),
    }


def benchmark_source(name):
    (path,) = [*ROOT.glob(f"benchmarks/{name}.py"), *ROOT.glob(f"benchmarks/{name}/__main__.py")]
    return path.read_text("utf-8")


def test_benchmarks_take_the_arguments_shown():
    """They run for minutes or hours, so they are only compared with their source."""
    lines = "\n".join(line for page in PAGES for line in snippets(page))
    commands = re.findall(r"python -m benchmarks\.(\w+) ?([a-z_]+\b(?![.-]))?(.*)", lines)
    assert commands
    for name, part, rest in commands:
        source = benchmark_source(name)
        source += "".join(
            map(benchmark_source, re.findall(r"^from benchmarks\.(\w+) import", source, re.MULTILINE))
        )
        assert re.search(rf"\b{part}\b", source), f"{name} has no part {part}"
        assert [each for each in re.findall(r"--[\w-]+", rest) if f'"{each}"' not in source] == []
