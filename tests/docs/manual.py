"""The manual's pages, and their sections, tables and examples."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PATHS = {path.name: path for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
PAGES = {name: path.read_text("utf-8") for name, path in PATHS.items()}

_FENCED = re.compile(r'^ *```(\w*)(?: title="(.+?)")?[^\n]*\n(.*?)^ *```$', re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    # The name under which the reader is to save it.
    title: str
    text: str

    @property
    def commands(self):
        """A shell block's commands, without their comments."""
        return [re.sub(r"\s+# .*", "", line) for line in self.text.replace("\\\n", "").splitlines()]


def blocks(page):
    return [Block(*found) for found in _FENCED.findall(PAGES[page])]


def prose(page):
    return _FENCED.sub("", PAGES[page])


def headings(text):
    return [each.strip("`") for each in re.findall(r"^#+ (.*)", text, re.MULTILINE)]


def section(page, heading):
    """All that is under a heading, with its subsections."""
    found = re.search(rf"^(#+) `?{re.escape(heading)}`?\n(.*)", prose(page), re.MULTILINE | re.DOTALL)
    assert found, f"{page} has no heading {heading!r}"
    return re.split(rf"^#{{1,{len(found[1])}}} ", found[2], flags=re.MULTILINE)[0]


def rows(text):
    """The cells of every table's rows, without the headers."""
    bodies = re.findall(r"^\|[-:|]+\|\n((?:\|.*\n)+)", text, re.MULTILINE)
    lines = "".join(bodies).splitlines()
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


def code(text):
    return re.findall(r"`([^`]+)`", text)


def listed(text, column=0):
    """The names, set as code, in one column of the tables."""
    return {name for row in rows(text) for name in code(row[column])}
