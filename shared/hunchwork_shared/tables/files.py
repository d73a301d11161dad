"""Opens a CSV file or a workbook, and offers its rows as text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import methodcaller
from pathlib import Path

import chardet
from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum

from hunchwork_shared.errors import Invalid
from hunchwork_shared.tables import limits

# The line that a row starts on, and its cells. An empty line has no cells.
Row = tuple[int, list[str]]

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# What spreadsheets write. A table of numbers has too few letters to choose among more.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 cp1250 cp1251 cp932 cp949 gb18030"
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Za-z]{1,3})(\d{1,10})["'][^<>]*(?<!/)>""")


@dataclass(frozen=True)
class Sheet:
    """Where the table may be: a worksheet, or a text file split at one of the usual separators."""

    rows: Iterator[Row]
    name: str = ""
    separator: str = ""


def open_sheets(path: Path) -> Iterator[Sheet]:
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise Invalid(f"The file cannot be read: {error.strerror}.") from error
    limits.enforce(len(content), limits.FILE_BYTES, "bytes")
    return _worksheets(content) if content.startswith((_ZIP, _OLD_EXCEL)) else _text_sheets(content)


def _text_sheets(content: bytes) -> Iterator[Sheet]:
    detected = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS.split())
    for separator in ",;\t|":
        lines = io.TextIOWrapper(io.BytesIO(content), detected["encoding"] or "utf-8-sig", newline="")
        yield Sheet(_text_rows(lines, separator), separator=separator)


def _text_rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    lines = map(methodcaller("replace", "\0", ""), lines)
    # Strict, because a quote left open would otherwise swallow the rows below it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells if len(cells) > 1 or any(map(str.strip, cells)) else []
            line = reader.line_num + 1
    except csv.Error as error:
        raise Invalid(
            f"Line {line} has a quotation mark that is not closed at the end of its cell, or a cell of more "
            f"than {csv.field_size_limit():,} characters. Correct the line, or save the table as XLSX."
        ) from error
    except UnicodeError as error:
        raise Invalid("This is neither text nor a workbook. Save it as CSV (UTF-8) or XLSX.") from error


def _worksheets(content: bytes) -> Iterator[Sheet]:
    try:
        if content.startswith(_ZIP):
            _check_unpacked_size(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError as error:
        raise Invalid("The workbook has a password. Save a copy without it.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise Invalid(f"The workbook is damaged ({error}). Save it again as XLSX or CSV.") from error
    for sheet in workbook.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible:
            yield Sheet(_worksheet_rows(workbook, sheet.name), name=sheet.name)


def _check_unpacked_size(content: bytes) -> None:
    """Calamine allocates a sheet's whole rectangle, so one far cell could exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Invalid("This is an archive or a workbook of another kind. Save the table as XLSX or CSV.")
        parts = archive.infolist()
        limits.enforce(sum(part.file_size for part in parts), limits.UNPACKED_BYTES, "bytes, unpacked")
        cells = 0
        for part in parts:
            letters, height = {b""}, 0
            for cell in _FILLED_CELL.finditer(archive.read(part)):
                letters.add(cell[1])
                height = max(height, int(cell[2]))
            cells += height * max(map(_column_number, letters))
            limits.enforce(cells, limits.CELLS, "cells, counted to the farthest filled cell of each sheet")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _worksheet_rows(workbook: CalamineWorkbook, name: str) -> Iterator[Row]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        raise Invalid(f"Sheet {name!r} is damaged ({error}). Save it again as XLSX or CSV.") from error
    if sheet.start is None:
        return
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for line, values in enumerate(rows, 1):
        cells = [value if type(value) is str else _as_text(value) for value in values]
        yield line, cells if any(cells) else []


def _as_text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if not isinstance(value, float):
        return str(value)
    text = repr(value).removesuffix(".0")
    # A workbook's 1.234 is not in doubt; the fourth decimal keeps it from being read as thousands.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
