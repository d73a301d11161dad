"""Works out what kind of question a column holds, where no codebook says."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal

import numpy as np

from hunchwork_shared.questions import MAX_OPTIONS, QuestionType
from hunchwork_shared.tables import words
from hunchwork_shared.tables.cells import Cells
from hunchwork_shared.text import tidy

# Why a column is not a question, worded to follow "Left out".
NotAQuestion = Literal["as identifiers", "as dates", "as free text", "as empty", "as all alike"]

_LONGEST_OPTION = 100
_ID_NAME = re.compile(r"(.* )?(id|uuid|guid)|id .*|zip( ?code)?|post(al)? ?code|(tele)?phone( number)?")
_SERIAL_NAME = re.compile(
    r"(participant|respondent|subject|case|record|row|index|unnamed 0)( (no|number))?|no|nr|"
)
_DATE_NAME = re.compile(r"\b(date|datum|timestamp|datetime|dob)\b")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d|\d{{4}}[-/][01]\d$|\d\d?:\d\d( ?[ap]\.?m|:\d\d\S*)?$"
    rf"|\d\d?[ -]{_MONTH}([ -]\d|$)|{_MONTH}[ -]\d"
)
# 1954 as a spreadsheet's day number; dates as 20240131 or as seconds are larger still.
_SMALLEST_DATE_NUMBER = 20_000
_FEWEST_SERIALS = 8


def infer_type(cells: Cells) -> QuestionType | NotAQuestion:
    written, numbers = cells.word_counts(), cells.number_count()
    total = written.total() + numbers
    if not total:
        return "as empty"
    name = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cells.column.name).lower()))
    if sum(count for text, count in written.items() if _DATE.match(text)) > total / 2:
        return "as dates"
    if _is_yes_no(cells, written, total):
        return "yes_no"
    if _ID_NAME.fullmatch(name):
        return "as identifiers"
    if _mostly(written, words.STANCES, total):
        return "likert"
    # Words that recur among a few numbers, as in 1, 2, "3 or more", are options and not slips.
    recurring = sum(count for count in written.values() if count > 1)
    different = len(written) + len(np.unique(cells.numbers[~np.isnan(cells.numbers)]))
    is_choice = different <= min(MAX_OPTIONS, max(total / 2, min(5, total - 1)))
    if numbers > total / 2 and not (is_choice and recurring > total / 10):
        return _kind_of_numbers(cells, name)
    if different == 1:
        return "as all alike"
    return "choice" if is_choice and max(map(len, written)) <= _LONGEST_OPTION else "as free text"


def _few(strays: int, total: int) -> bool:
    return strays <= max(1, total / 20) and strays < total / 3


def _mostly(written: Counter[str], vocabulary: Mapping[str, int], total: int) -> bool:
    return _few(total - sum(count for text, count in written.items() if text in vocabulary), total)


def _is_yes_no(cells: Cells, written: Counter[str], total: int) -> bool:
    digits = int(cells.counts[np.isin(cells.numbers, (0, 1))].sum())
    if digits < cells.number_count():
        return False
    meanings = {words.YES_NO[text] for text in written if text in words.YES_NO}
    strays = sum(count for text, count in written.items() if text not in words.YES_NO)
    # With no true to its false, a column of F and a rare M is not a yes/no question.
    return not strays or (_few(strays, total) and (len(meanings) == 2 or digits > 0))


def _kind_of_numbers(cells: Cells, name: str) -> QuestionType | NotAQuestion:
    numbers = cells.numbers[cells.which]
    numbers = numbers[~np.isnan(numbers)]
    if _DATE_NAME.search(name) and np.median(numbers) >= _SMALLEST_DATE_NUMBER:
        return "as dates"
    if (numbers % 1).any():
        return "number"
    counts_rows = len(numbers) >= _FEWEST_SERIALS and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    named_so = _SERIAL_NAME.fullmatch(name) and len(np.unique(numbers)) == len(numbers)
    return "as identifiers" if counts_rows or named_so else "number"


def infer_options(cells: Cells) -> tuple[str, ...]:
    """Every different answer in its commonest spelling, in an order that the rows' order cannot change."""
    spellings: dict[str, str] = {}
    for at in np.argsort(-cells.counts, kind="stable").tolist():
        if not words.is_void(key := cells.option_key(at)):
            spellings.setdefault(key, tidy(cells.texts[at])[:_LONGEST_OPTION])
    return tuple(spellings[key] for key in sorted(spellings))


def infer_scale(columns: Iterable[Cells]) -> range:
    """The five or seven codes that these Likert columns share. A few strays do not widen the scale."""
    counts = np.zeros(8)
    strengths: set[int] = set()
    for cells in columns:
        counts += [cells.counts[cells.numbers == code].sum() for code in range(8)]
        strengths |= {abs(words.STANCES[key]) for key in cells.keys.values() if key in words.STANCES}
    common = max(2, counts.sum() / 50)
    if counts[0] >= common and counts[0] > 5 * counts[7]:
        if counts[5:].sum() < common:
            return range(5)
        if counts[6] >= common:
            return range(7)
    return range(1, 8) if counts[6:].sum() >= common or strengths >= {1, 2, 3} else range(1, 6)
