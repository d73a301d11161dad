"""Tells data from what people put around it: units under the header, totals and notes at the foot."""

import re

from hunchwork_shared.numbers import read_number
from hunchwork_shared.tables import words
from hunchwork_shared.tables.files import Row

_SUMMARY = re.compile(
    r"(grand |sub)?(totals?|totale|sum|summe|gesamt|mean|average|avg|median|mittelwert|moyenne|count"
    r"|min|max|minimum|maximum|sd|std|std\.? ?dev|standard deviation)( ?\(.*\))?:?"
)
_DASHES = re.compile(r":?-+:?")


def is_subheading(cells: list[str], sample: list[Row]) -> bool:
    """Whether a row under the header holds units or wordings: words of its own above numbers."""
    filled = {at: words.key(cell) for at, cell in enumerate(cells) if cell.strip()}
    if any(map(_is_answer, filled.values())):
        return False
    above_numbers = False
    for at, text in filled.items():
        column = _column(sample, at)
        if text in column:
            return False
        if text not in words.BLANK or _DASHES.fullmatch(text):
            above_numbers |= (
                sum(map(_is_answer, column)) > sum(each not in words.BLANK for each in column) / 2
            )
    return above_numbers


def is_footer(cells: list[str], sample: list[Row]) -> bool:
    """Whether a last row is a total or a note, judged by its first filled cell."""
    filled = [at for at, cell in enumerate(cells) if cell.strip()]
    if not filled:
        return True
    text = words.key(cells[filled[0]])
    if text in words.BLANK or _is_answer(text) or text in _column(sample, filled[0]):
        return False
    if _SUMMARY.fullmatch(text):
        return True
    numbers_above = any(map(_is_answer, _column(sample, filled[0])))
    return len(filled) == 1 and (len(cells) == 1 or numbers_above or " " in text)


def _column(rows: list[Row], at: int) -> list[str]:
    return [words.key(cells[at]) for _, cells in rows if at < len(cells) and cells[at].strip()]


def _is_answer(text: str) -> bool:
    if text in words.YES_NO or text in words.STANCES or text in words.NON_ANSWERS:
        return True
    bare = text.strip("$€£%")
    return read_number(bare, ".") is not None or read_number(bare, ",") is not None
