"""CSV and XLSX, in which no text ever becomes a formula."""

import csv
import re
from pathlib import Path

from hunchwork_shared.errors import Invalid
from hunchwork_shared.exports.sheet import Sheet
from hunchwork_shared.text import tidy

XLSX_ROWS = 1_048_576
# Also after a semicolon, where a spreadsheet in much of Europe starts a new cell.
_FORMULA_START = re.compile(r"(^|;)(?=[ \"]*[=+\-@＝＋－＠])")  # noqa: RUF001


def defused(text: str) -> str:
    return _FORMULA_START.sub(r"\1'", tidy(text))


def write_csv(sheet: Sheet, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(sheet.rows(defused))


def write_xlsx(sheet: Sheet, path: Path) -> None:
    import xlsxwriter  # here, so that nothing else waits for it to load

    if len(sheet) >= XLSX_ROWS:
        raise Invalid(f"This table has {len(sheet):,} rows, and XLSX holds {XLSX_ROWS - 1:,}. Choose CSV.")
    options = {"constant_memory": True, "use_zip64": True, "tmpdir": path.parent}
    with xlsxwriter.Workbook(path, options) as workbook:
        worksheet = workbook.add_worksheet()
        worksheet.freeze_panes(1, 0)
        for row, cells in enumerate(sheet.rows(_not_markup)):
            for column, cell in enumerate(cells):
                if cell is None:
                    continue
                if not isinstance(cell, str):
                    worksheet.write_number(row, column, cell)
                elif cell:
                    worksheet.write_string(row, column, cell)


def _not_markup(text: str) -> str:
    """XlsxWriter copies a string between these tags into the workbook as raw XML."""
    text = tidy(text)
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
