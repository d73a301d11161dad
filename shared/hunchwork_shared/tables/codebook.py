"""A codebook: what each column asks, and the answers that it allows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from hunchwork_shared.errors import Invalid
from hunchwork_shared.numbers import parse_number
from hunchwork_shared.questions import Question, QuestionType, check_bounds
from hunchwork_shared.tables import words
from hunchwork_shared.tables.grid import naming, read_grid
from hunchwork_shared.text import tidy

_NAME_COLUMNS = ("column", "name", "variable", "id", "question")
_FIELDS = {
    "text": ("text", "question", "label", "description"),
    "type": ("type",),
    "scale": ("scale",),
    "min": ("min", "minimum"),
    "max": ("max", "maximum"),
    "unit": ("unit", "units"),
    "options": ("options", "choices"),
    "core": ("core",),
    "use": ("use",),
}
_SPELLINGS: dict[QuestionType | Literal["ignore"], str] = {
    "yes_no": "yesno yn boolean bool binary",
    "likert": "likert",
    "number": "number numeric numerical integer int float continuous",
    "choice": "choice singlechoice categorical category",
    "ignore": "ignore text id date",
}
_TYPES = {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SCALES = {"1-5": range(1, 6), "1-7": range(1, 8), "0-4": range(5), "0-6": range(7)}
_CODED_OPTION = re.compile(r"(-?\d{1,9}) ?= ?(.+)")
# The apostrophe with which an export keeps a text from being taken for a formula.
_DEFUSING = re.compile(r"(^|;)'(?=[ \"]*[=+\-@])")


@dataclass(frozen=True, kw_only=True)
class Entry:
    """What is declared about a column. Whatever is left open is inferred from its cells."""

    name: str = ""
    text: str = ""
    type: QuestionType | Literal["ignore"] | None = None
    min: float | None = None
    max: float | None = None
    unit: str | None = None
    options: tuple[str, ...] = ()
    # The number that stands for each level of a Likert scale, or for each option as in "0=Rent | 1=Own".
    codes: tuple[int, ...] = ()
    core: bool = False
    known: Question | None = field(default=None, repr=False)

    @classmethod
    def of(cls, question: Question, declared: "Entry") -> Self:
        """A study's own question overrules the codebook, which can still say how options are coded."""
        code_of = dict(zip(map(words.key, declared.options), declared.codes, strict=False))
        keys = [words.key(option) for option in question.options]
        codes = tuple(code_of[key] for key in keys) if code_of.keys() >= set(keys) else ()
        if question.type == "likert" and declared.type == "likert":
            codes = declared.codes
        return cls(type=question.type, unit=question.unit, codes=codes, known=question)


def read_codebook(path: Path) -> list[Entry]:
    with naming(path):
        grid = read_grid(path, _NAME_COLUMNS)
        names = grid.find(_NAME_COLUMNS)
        assert names is not None
        columns = {"name": names}
        for field_name, spellings in _FIELDS.items():
            if found := grid.find([each for each in spellings if each != words.key(names.name)]):
                columns[field_name] = found
        rows: list[dict[str, str]] = [{} for _ in grid.lines]
        for field_name, column in columns.items():
            for row, text in zip(column.rows, column.texts(), strict=True):
                if text.strip() and (field_name == "name" or words.key(text) not in words.BLANK):
                    rows[row][field_name] = text if field_name == "name" else _DEFUSING.sub(r"\1", text)
        entries: dict[str, Entry] = {}
        for line, fields in zip(grid.lines, rows, strict=True):
            if "name" not in fields:
                continue
            try:
                entry = _entry(fields)
                if entries.setdefault(entry.name, entry) != entry:
                    raise Invalid("It is described twice. Delete one of the rows.")
            except (Invalid, ValueError) as error:
                raise Invalid(f"Line {line}, about {fields['name']!r}: {str(error).rstrip('.')}.") from error
        return list(entries.values())


def _entry(fields: dict[str, str]) -> Entry:
    low, high = (parse_number(fields[bound]) if bound in fields else None for bound in ("min", "max"))
    check_bounds(low, high)
    options, codes = _options(fields.get("options", ""))
    kind = _type(fields)
    if kind == "likert":
        codes = _scale(fields.get("scale"), low, high)
    core = words.key(fields.get("core", "no"))
    if core not in (*words.YES_NO, "0", "1", "x"):
        raise Invalid(f"`core` is yes or no, not {fields['core']!r}.")
    return Entry(
        name=tidy(fields["name"]),
        text=tidy(fields.get("text", "")),
        type=kind,
        min=low,
        max=high,
        unit=tidy(fields.get("unit", "")) or None,
        options=options,
        codes=codes,
        core=core in ("1", "x") or bool(words.YES_NO.get(core)),
    )


def _type(fields: dict[str, str]) -> QuestionType | Literal["ignore"] | None:
    if words.YES_NO.get(words.key(fields.get("use", ""))) == 0:
        return "ignore"
    if "type" in fields:
        spelling = re.sub(r"[\W_]", "", words.key(fields["type"]))
        if spelling not in _TYPES:
            raise Invalid(f"The type {fields['type']!r} is not one of {', '.join(_SPELLINGS)}.")
        return _TYPES[spelling]
    if "options" in fields:
        return "choice"
    if "scale" in fields:
        return "likert"
    return "number" if fields.keys() & {"min", "max", "unit"} else None


def _scale(scale: str | None, low: float | None, high: float | None) -> tuple[int, ...]:
    first = 1 if low is None else low
    if scale and "-" in scale:
        stated = "".join(scale.split())
    elif scale:
        stated = f"{first:g}-{first + parse_number(scale) - 1:g}"
    elif high is not None:
        stated = f"{first:g}-{high:g}"
    else:
        return ()
    if stated not in _SCALES:
        raise Invalid(f"A Likert scale is {', '.join(_SCALES)}, not {stated}. Use the type number instead.")
    return tuple(_SCALES[stated])


def _options(text: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    separator = next((each for each in "|\n;" if each in text.strip()), ",")
    options = tuple(filter(None, map(tidy, text.split(separator))))
    coded = [match for option in options if (match := _CODED_OPTION.fullmatch(option))]
    if len(coded) < len(options):
        return options, ()
    return tuple(match[2] for match in coded), tuple(int(match[1]) for match in coded)


def match_entries(names: Sequence[str], entries: Sequence[Entry], known: Sequence[Question]) -> list[Entry]:
    """What is declared about each named column. A known question goes to one column at most."""
    by_name = {words.key(entry.name): entry for entry in entries} | {entry.name: entry for entry in entries}
    matched = [by_name.get(name) or by_name.get(words.key(name)) or Entry() for name in names]
    free = list(known)
    texts = [entry.text for entry in matched]
    for clues, attribute in ((names, "id"), (names, "text"), (texts, "text")):
        candidates = {words.key(getattr(question, attribute)): question for question in reversed(free)}
        for at, clue in enumerate(clues):
            if matched[at].known or matched[at].type == "ignore" or not clue:
                continue
            if question := candidates.pop(words.key(clue), None):
                matched[at] = Entry.of(question, matched[at])
                free.remove(question)
    return matched
