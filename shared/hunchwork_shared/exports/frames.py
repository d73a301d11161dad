"""Data frames, Parquet, SPSS and Stata. Each takes an extra, and tells a skip from a blank in its own way."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from hunchwork_shared.errors import Invalid
from hunchwork_shared.exports.sheet import Numbers, Sheet, Texts, level_names
from hunchwork_shared.questions import LARGEST_NUMBER
from hunchwork_shared.text import tidy

if TYPE_CHECKING:
    import pandas as pd

# Beyond any possible answer.
SPSS_SKIPPED = -9 * LARGEST_NUMBER
STATA_SKIPPED = "a"
# Stata allows 32, also for the name of the value labels, which is this one and a number.
LONGEST_NAME = 27
_RESERVED = re.compile(
    r"all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with|byte|double|float|if|in|int|long|str\d+|strl|using",
    re.IGNORECASE,
)


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise Invalid(f"This needs {error.name}. In a checkout, run: pip install '.[{extra}]'") from None


def identifier(name: str) -> str:
    """A name that both SPSS and Stata allow for a variable."""
    spelled = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
    return (spelled if spelled[:1].isalpha() and not _RESERVED.fullmatch(spelled) else f"q{spelled}")[
        :LONGEST_NAME
    ]


def to_frame(sheet: Sheet) -> "pd.DataFrame":
    with needing("pandas"):
        import pandas as pd
    return pd.DataFrame({column.name: column.values for column in sheet.columns})


def write_parquet(sheet: Sheet, path: Path) -> None:
    with needing("parquet"):
        import pyarrow as pa
        import pyarrow.parquet as pq

    def array(column: Texts | Numbers) -> Any:
        if isinstance(column, Texts):
            return pa.array(column.values, pa.string())
        blank = np.isnan(column.values)
        return pa.array(column.values, mask=blank if column.skipped is None else blank & ~column.skipped)

    pq.write_table(pa.table({column.name: array(column) for column in sheet.columns}), path)


def write_spss(sheet: Sheet, path: Path) -> None:
    with needing("stats"):
        import pyreadstat

        frame, skippable = _with_skips_as(SPSS_SKIPPED, sheet)
    skipped = {name: {SPSS_SKIPPED: "Skipped"} for name in skippable}
    pyreadstat.write_sav(
        frame,
        path,
        column_labels=_column_labels(sheet, 255),
        variable_value_labels={
            name: levels | skipped.get(name, {}) for name, levels in (skipped | _value_labels(sheet)).items()
        },
        missing_ranges={name: [SPSS_SKIPPED] for name in skippable},
    )


def write_stata(sheet: Sheet, path: Path) -> None:
    with needing("stats"):
        import pyreadstat

        frame, skippable = _with_skips_as(STATA_SKIPPED, sheet)
    pyreadstat.write_dta(
        frame,
        path,
        column_labels=_column_labels(sheet, 80),
        variable_value_labels=_value_labels(sheet),
        missing_user_values={name: [STATA_SKIPPED] for name in skippable},
    )


def _with_skips_as(code: float | str, sheet: Sheet) -> tuple["pd.DataFrame", list[str]]:
    """Also the names of the columns that hold a skip."""
    import pandas as pd

    coded = {
        each.name: np.where(
            each.skipped, np.array(code, object if isinstance(code, str) else float), each.values
        )
        for each in sheet.columns
        if isinstance(each, Numbers) and each.skipped is not None and each.skipped.any()
    }
    # pyreadstat visits every cell, which is several times slower in pandas' own type for text.
    texts = {
        each.name: pd.Series(each.values, dtype=object) for each in sheet.columns if isinstance(each, Texts)
    }
    columns = {each.name: each.values for each in sheet.columns} | coded | texts
    return pd.DataFrame(columns, copy=False), list(coded)


def _column_labels(sheet: Sheet, most_bytes: int) -> dict[str, str | None]:
    return {column.name: _cut(column.label, most_bytes) for column in sheet.columns}


def _value_labels(sheet: Sheet) -> dict[str, dict[Any, str]]:
    return {
        column.name: {code: _cut(text, 120) for code, text in names.items()}
        for column in sheet.columns
        if isinstance(column, Numbers) and column.question and (names := level_names(column.question))
    }


def _cut(text: str, most_bytes: int) -> str:
    return tidy(text).encode()[:most_bytes].decode(errors="ignore")
