"""Brings the catalogues up to date with the source: `python scripts/translations.py [AREA ...]`.

New messages are added untranslated and unused ones are dropped. To add a language, make its folder first.
"""

import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from hunchwork_gateway.language import LANGUAGES, LOCALES, SOURCE

ROOT = Path(__file__).resolve().parent.parent
GATEWAY, SHARED = "services/gateway/hunchwork_gateway/", "shared/hunchwork_shared/"

# A file belongs to the first area that matches it.
AREAS = {
    "dashboard": [GATEWAY + "*dashboard*"],
    "owner": [
        *(GATEWAY + each for each in ("pages/*owner*", "ownership/*")),
        *(SHARED + each for each in ("study_edits.py", "fold/merging.py", "fold/removal.py")),
    ],
    "chat": [GATEWAY + "*chat*", GATEWAY + "*telegram*", GATEWAY + "*reminder*"],
    "participant": [
        "services/moderation/*/screening/__init__.py",
        *(
            GATEWAY + each
            for each in ("pages/*", "participation/*", "gateway.py", "rate_limits.py", "web.py")
        ),
        *(GATEWAY + each for each in ("panel_table.py", "typed_numbers.py", "wording.py")),
        *(
            SHARED + each
            for each in (
                "sealing.py",
                "formula.py",
                "ledger.py",
                "numbers.py",
                "outcomes.py",
                "questions.py",
                "study.py",
                "panel.py",
            )
        ),
        *(f"{SHARED}fold/{each}.py" for each in ("answers", "examples", "members", "proposals", "tasks")),
    ],
}
ERRORS = ("Invalid", "NotFound", "Conflict", "Forbidden", "NotSignedIn", "TooFast")
KEYWORDS = dict.fromkeys(("_", "gettext", "Phrase", *ERRORS)) | {"ngettext": (1, 2), "Flag": (2,)}
EXTRACTORS = {".py": "python", ".html": "jinja2.ext:babel_extract"}
HEADER = "# Hunchwork's interface text. Model-translated: no native speaker has checked it."


def sources(area: str) -> Iterator[Path]:
    for path in sorted([*(ROOT / "services").rglob("*"), *(ROOT / SHARED).rglob("*")]):
        name = path.relative_to(ROOT).as_posix()
        owners = (each for each, patterns in AREAS.items() if any(fnmatch(name, p) for p in patterns))
        if path.suffix in EXTRACTORS and next(owners, None) == area:
            yield path


def wanted(area: str, language: str) -> Catalog:
    """The area's messages as the source has them now, untranslated."""
    catalogue = Catalog(language, header_comment=HEADER, project="Hunchwork", fuzzy=False)
    for path in sources(area):
        options = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
        for _, message, *_ in extract_from_file(EXTRACTORS[path.suffix], path, KEYWORDS, options=options):
            catalogue.add(message)
    return catalogue


def shipped(area: str, language: str) -> Catalog:
    path = LOCALES / language / f"{area}.po"
    return read_po(path.read_text("utf-8").splitlines() if path.exists() else [])


def update(area: str, language: str) -> None:
    old, new = shipped(area, language), wanted(area, language)
    new.creation_date = new.revision_date = old.creation_date
    for message in new:
        if message.id and (known := old.get(message.id)) and known.id == message.id:
            message.string = known.string
    if len(new):
        with (LOCALES / language / f"{area}.po").open("wb") as file:
            write_po(file, new, width=0, sort_output=True)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or AREAS:
        for code in set(LANGUAGES) - {SOURCE}:
            update(chosen, code)
