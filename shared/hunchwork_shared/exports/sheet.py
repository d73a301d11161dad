"""A table that is ready to be written in any format."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.questions import Question

# In CSV and XLSX. R, pandas and `hunchwork fit` all take it for a blank.
SKIPPED = "NA"
CELLS_PER_CHUNK = 200_000

Floats = NDArray[np.float64]
Cell = str | int | float | None


@dataclass(frozen=True)
class Texts:
    name: str
    label: str
    values: Sequence[str] | NDArray[np.object_]

    def cells(self, rows: slice, escaped: Callable[[str], str]) -> list[Cell]:
        texts = self.values[rows]
        return list(map({text: escaped(text) for text in set(texts)}.__getitem__, texts))


@dataclass(frozen=True)
class Numbers:
    """NaN is a blank. `skipped` marks the blanks that someone chose to leave."""

    name: str
    label: str
    values: Floats
    skipped: NDArray[np.bool_] | None = None
    question: Question | None = None

    def cells(self, rows: slice) -> list[Cell]:
        values = self.values[rows]
        cells = np.empty(len(values), object)
        filled, whole = ~np.isnan(values), values == np.trunc(values)
        cells[filled], cells[whole] = values[filled], values[whole].astype(np.int64)
        if self.skipped is not None:
            cells[self.skipped[rows]] = SKIPPED
        listed: list[Cell] = cells.tolist()
        return listed


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[Texts | Numbers]

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def rows(self, escaped: Callable[[str], str]) -> Iterator[Sequence[Cell]]:
        """The header, then the data. Every text is `escaped`."""
        yield [escaped(column.name) for column in self.columns]
        step = max(1, CELLS_PER_CHUNK // len(self.columns))
        for start in range(0, len(self), step):
            chunk = slice(start, start + step)
            yield from zip(
                *(
                    each.cells(chunk, escaped) if isinstance(each, Texts) else each.cells(chunk)
                    for each in self.columns
                ),
                strict=True,
            )


def level_names(question: Question) -> dict[int, str]:
    if question.type == "yes_no":
        return {0: "No", 1: "Yes"}
    return dict(enumerate(question.options, 1))
