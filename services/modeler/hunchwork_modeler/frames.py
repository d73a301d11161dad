"""A DataFrame's words, categories and booleans as questions and coded answers."""

from collections import Counter
from typing import Any

import numpy as np

from hunchwork_modeler.engine.arrays import Floats
from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import MAX_OPTIONS, Question, plain

# A pandas DataFrame or Series. pandas is not a dependency, so they are known by what they can do.
Frame = Any


class Coding:
    """Learnt from the training table. Anything but a DataFrame holds only numbers, and passes through."""

    def __init__(self, X: Frame) -> None:
        columns = dict(enumerate(_columns(X)))
        self._yes_no = {j for j, column in columns.items() if column.dtype.kind == "b"}
        self._options = {
            j: _commonest(column)
            for j, column in columns.items()
            if column.dtype.name == "category" or (column.dtype.kind == "O" and _as_numbers(column) is None)
        }

    def question(self, position: int, name: str) -> Question:
        text, options = name.strip() or "(unnamed)", self._options.get(position, ())
        if len(options) > 1:
            return Question(text=text, type="choice", options=options)
        return Question(text=text, type="yes_no" if position in self._yes_no else "number")

    def numbers(self, X: Frame) -> Frame:
        """With each choice as its option's number. An answer that is no option is a blank."""
        columns = _columns(X)
        coded = X.copy(deep=False) if columns else X
        for j, column in enumerate(columns):
            if j in self._options:
                codes = {plain(option): code for code, option in enumerate(self._options[j], 1)}
                coded.isetitem(
                    j, np.array([codes.get(plain(word), np.nan) for word in _words(column)], float)
                )
            elif column.dtype.kind in "OMm":
                if (numbers := _as_numbers(column)) is None:
                    raise Invalid(f"The column “{column.name}” must hold numbers.")
                coded.isetitem(j, numbers)
        return coded


def _columns(X: Frame) -> list[Frame]:
    return [column for _, column in X.items()] if hasattr(X, "isetitem") else []


def _as_numbers(column: Frame) -> Floats | None:
    try:
        return np.array([np.nan if blank else float(value) for value, blank in _with_blanks(column)])
    except (TypeError, ValueError):
        return None


def _words(column: Frame) -> list[str]:
    # pandas turns a column of whole numbers into floats once it has a blank.
    return ["" if blank else str(value).removesuffix(".0") for value, blank in _with_blanks(column)]


def _with_blanks(column: Frame) -> "zip[tuple[Any, bool]]":
    return zip(column, column.isna(), strict=True)


def _commonest(column: Frame) -> tuple[str, ...]:
    words = _words(column)
    spelling = {plain(word): word for word in reversed(words)}
    counts = Counter(filter(None, map(plain, words)))
    return tuple(spelling[word] for word, _ in counts.most_common(MAX_OPTIONS))
