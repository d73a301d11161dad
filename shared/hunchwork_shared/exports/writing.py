"""Writes an export: the log, a backup or a table, each but the backup with its codebook."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Invalid
from hunchwork_shared.events import Event
from hunchwork_shared.exports import frames
from hunchwork_shared.exports.codebook import codebook
from hunchwork_shared.exports.dataset import Dataset
from hunchwork_shared.exports.files import creating
from hunchwork_shared.exports.shareable import shareable_log
from hunchwork_shared.exports.sheet import SKIPPED, Sheet
from hunchwork_shared.exports.spreadsheets import write_csv, write_xlsx
from hunchwork_shared.fold import Studies
from hunchwork_shared.history import RESTORE_MARKS, History
from hunchwork_shared.study import Study
from hunchwork_shared.text import tidy

LOG = "jsonl"


class TableFormat(NamedTuple):
    write: Callable[[Sheet, Path], None]
    skipped: str
    spell: Callable[[str], str] = tidy


TABLE_FORMATS = {
    "csv": TableFormat(write_csv, SKIPPED),
    "xlsx": TableFormat(write_xlsx, SKIPPED),
    "parquet": TableFormat(frames.write_parquet, "NaN"),
    "sav": TableFormat(frames.write_spss, f"user-missing {frames.SPSS_SKIPPED:g}", frames.identifier),
    "dta": TableFormat(frames.write_stata, f".{frames.STATA_SKIPPED}", frames.identifier),
}


@dataclass(frozen=True)
class Export:
    """`format` is the file's suffix."""

    format: str = LOG
    long: bool = False
    backup: bool = False

    def __post_init__(self) -> None:
        if self.format not in (LOG, *TABLE_FORMATS):
            raise Invalid(f"There is no format {self.format!r}. Choose {', '.join([LOG, *TABLE_FORMATS])}.")
        if self.backup and self.format != LOG:
            raise Invalid(f"A backup is the log, so its format is {LOG}.")
        if self.long and self.format == LOG:
            raise Invalid(f"Only a table is long or wide. Choose one of {', '.join(TABLE_FORMATS)}.")

    def file_name(self, study_id: str) -> str:
        return f"{study_id}{'-backup' if self.backup else '-long' if self.long else ''}.{self.format}"


class Written(NamedTuple):
    files: list[Path]
    # Events in a log, or rows in a table.
    size: int
    study: Study


def write_export(history: History, export: Export, path: Path) -> Written:
    if export.backup:
        with creating(path, private=True) as draft:
            return Written([path], *_write_backup(history, draft))
    suffix = ".xlsx" if export.format == "xlsx" else ".csv"
    beside = path.with_name(f"{path.name.removesuffix(suffix)}.codebook{suffix}")
    with creating(path) as draft, creating(beside) as codebook_draft:
        if export.format == LOG:
            study, events = shareable_log(history)
            size, book = _write_lines(events, draft), codebook(Dataset(study), skipped="question_skipped")
        else:
            study, table_format = history.fold(), TABLE_FORMATS[export.format]
            data = Dataset(study, table_format.spell)
            sheet = data.long() if export.long else data.wide()
            table_format.write(sheet, draft)
            size, book = len(sheet), codebook(data, sheet, table_format.skipped)
        (write_xlsx if export.format == "xlsx" else write_csv)(book, codebook_draft)
    return Written([path, beside], size, study)


def _write_backup(history: History, path: Path) -> tuple[int, Study]:
    """Every event, counted or not. They are folded on the way, to refuse a study that is half imported."""
    studies = Studies()

    def folded() -> Iterator[Event]:
        for position, event in history.events():
            studies.fold(event, position)
            if type(event) not in RESTORE_MARKS:
                yield event

    return _write_lines(folded(), path), studies.get(history.study_id)


def _write_lines(events: Iterable[Event], path: Path) -> int:
    lines = 0
    with path.open("wb") as file:
        for event in events:
            file.write(encode(event) + b"\n")
            lines += 1
    return lines
