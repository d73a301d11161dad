"""Turns a column's cells into answers to its question, with a reason for each cell that is none."""

import math

import numpy as np

from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import LARGEST_NUMBER, Question
from hunchwork_shared.tables import words
from hunchwork_shared.tables.cells import Cells
from hunchwork_shared.tables.grid import Floats

# Grams beside kilograms differ by 1,000, and neither is absurd.
_ABSURD_RATIO = 2_000
_FEWEST_TO_COMPARE = 5
_MOST_ABSURD_SHARE = 0.02
_EXPECTED = {
    "yes_no": "yes or no",
    "likert": "a level of the scale",
    "number": "a number",
    "choice": "one of the options",
}


def read_answers(cells: Cells, question: Question, codes: tuple[int, ...]) -> tuple[Floats, dict[int, str]]:
    """For each different text its value or NaN, and the reasons for those that were refused."""
    values = _values(cells, question, codes)
    expected = _EXPECTED[question.type]
    if question.type == "number" and cells.unit:
        expected += f" in {cells.unit}"
    reasons = {}
    for at in np.flatnonzero(np.isnan(values)).tolist():
        key = cells.option_key(at)
        if words.SPREADSHEET_ERROR.fullmatch(key):
            reasons[at] = "The cell holds a spreadsheet error."
        elif key not in words.BLANK:
            reasons[at] = f"The answer is not {expected}."
    for at in _suspects(values, question):
        try:
            question.check(values[at])
        except Invalid as error:
            counts_from_zero = question.type == "likert" and 0 in codes
            reasons[at] = f"The answer is not {expected}." if counts_from_zero else str(error)
    values[list(reasons)] = math.nan
    if question.type == "number":
        reasons |= _absurd(values, cells, question)
        values[list(reasons)] = math.nan
    return values, reasons


def _values(cells: Cells, question: Question, codes: tuple[int, ...]) -> Floats:
    if question.type == "choice":
        level_of = _option_levels(cells, question, codes)
        return np.array(
            [level_of.get(cells.option_key(at), math.nan) for at in range(len(cells.texts))], float
        )
    values = cells.numbers + (1 - codes[0] if question.type == "likert" and codes else 0)
    for at, key in cells.keys.items():
        if question.type == "yes_no" and key in words.YES_NO:
            values[at] = words.YES_NO[key]
        elif question.type == "likert" and key in words.STANCES:
            values[at] = words.likert_level(words.STANCES[key], question.scale or 5)
    return values


def _option_levels(cells: Cells, question: Question, codes: tuple[int, ...]) -> dict[str, int]:
    """An option is written out, or given by its code, or by its place where no option is a number."""
    level_of = {words.key(option): level for level, option in enumerate(question.options, 1)}
    for at, text in enumerate(cells.texts):
        if at not in cells.keys and words.key(text) in level_of:
            level_of.setdefault(cells.option_key(at), level_of[words.key(text)])
    if not codes and not any(key.isdecimal() for key in level_of):
        if 0 in cells.numbers and len(question.options) not in cells.numbers:
            raise Invalid(
                f"Column {cells.column.name!r} seems to count its options from 0. Give each option its code "
                f"in the codebook, as in '0={question.options[0]} | 1={question.options[1]}'."
            )
        codes = tuple(range(1, len(question.options) + 1))
    return level_of | {str(code): level for level, code in enumerate(codes, 1)}


def _suspects(values: Floats, question: Question) -> list[int]:
    """Where `Question.check` may object: asking it about millions of plain numbers would be slow."""
    low, high = -LARGEST_NUMBER, LARGEST_NUMBER
    suspect = ~np.isnan(values)
    if question.type == "number":
        low = low if question.min is None else max(low, question.min)
        high = high if question.max is None else min(high, question.max)
        suspect = (values < low) | (values > high)
    return list(np.flatnonzero(suspect).tolist())


def _absurd(values: Floats, cells: Cells, question: Question) -> dict[int, str]:
    """The few values, on a side with no bound, that a vast gap parts from all the rest."""
    sizes = np.abs(values[cells.which])
    answers = np.count_nonzero(~np.isnan(sizes))
    sizes = np.sort(sizes[sizes > 0])
    most = max(1, int(_MOST_ABSURD_SHARE * answers))
    top = sizes[max(_FEWEST_TO_COMPARE, len(sizes) - most) - 1 :]
    gaps = np.flatnonzero(top[1:] > _ABSURD_RATIO * top[:-1])
    if not len(gaps):
        return {}
    largest = top[gaps[0]]
    absurd = ((values > largest) & (question.max is None)) | ((values < -largest) & (question.min is None))
    reason = (
        f"The answer is over {_ABSURD_RATIO:,} times the size of the rest, which reach {largest:.15g}. "
        "To keep it, give the column a min and a max in the codebook."
    )
    return dict.fromkeys(np.flatnonzero(absurd).tolist(), reason)
