"""The codebook that goes with an export, in the form that `hunchwork fit` and `import` read."""

import math

import numpy as np

from hunchwork_shared.exports.dataset import Dataset
from hunchwork_shared.exports.sheet import SKIPPED, Numbers, Sheet, Texts, level_names
from hunchwork_shared.questions import Question

_HEADINGS = (
    *("column", "text", "type", "scale", "min", "max", "unit", "options", "core", "use"),
    *("origin", "answers", "skips", "if_skipped", "if_never_asked"),
)
_NUMERIC = ("scale", "min", "max", "answers", "skips")

Entry = dict[str, str | float | None]


def codebook(data: Dataset, sheet: Sheet | None = None, skipped: str = SKIPPED) -> Sheet:
    """For the sheet, in a format that writes a skip as `skipped`; or without a sheet, for the log."""
    columns = sheet.columns if sheet else ()
    entries: list[Entry] = [
        {"column": each.name, "text": each.label, "type": "text", "use": "no"}
        if isinstance(each, Texts)
        else {"column": each.name, "text": each.label, "type": "number", "use": "no"}
        for each in columns
        if isinstance(each, Texts) or not each.question
    ]
    is_wide = any(isinstance(each, Numbers) and each.question for each in columns)
    never_asked = "empty" if is_wide else "no row" if columns else "no event"
    outcomes = int(np.count_nonzero(~np.isnan(data.outcomes)))
    entries.append(_entry(data.outcome_name, data.outcome) | {"origin": "outcome", "answers": outcomes})
    is_skip = np.isnan(data.cells.values)
    answers, skips = (
        np.bincount(data.cells.columns[kind], minlength=len(data.names)) for kind in (~is_skip, is_skip)
    )
    for name, column in zip(data.names, data.study.columns.values(), strict=True):
        counts: Entry = {"answers": answers[column.index], "skips": skips[column.index]}
        blanks: Entry = {"if_skipped": skipped, "if_never_asked": never_asked}
        entries.append(_entry(name, column.question) | {"origin": column.origin} | counts | blanks)
    return Sheet([_column(heading, [each.get(heading) for each in entries]) for heading in _HEADINGS])


def _entry(name: str, question: Question) -> Entry:
    options = (f"{code}={text.replace('|', '¦')}" for code, text in level_names(question).items())
    return {
        "column": name,
        "text": question.text,
        "type": question.type,
        "scale": len(question.levels or ()) if question.type == "likert" else None,
        "min": question.levels[0] if question.levels else question.min,
        "max": question.levels[-1] if question.levels else question.max,
        "unit": question.unit,
        "options": " | ".join(options),
        "core": "yes" if question.core else "no",
        "use": "no" if question.retired else "yes",
    }


def _column(heading: str, cells: list[str | float | None]) -> Texts | Numbers:
    if heading in _NUMERIC:
        return Numbers(heading, "", np.array([math.nan if each is None else each for each in cells], float))
    return Texts(heading, "", [str(each or "") for each in cells])
