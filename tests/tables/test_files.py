"""However a table was saved, it gives the clean file's values or a message that names the cause."""

import contextlib
import datetime

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from hunchwork_shared.errors import Invalid
from hunchwork_shared.tables import grid, limits
from hunchwork_shared.tables.long import read_long
from hunchwork_shared.tables.wide import read_wide

HEADER, BODY = "bmi,café,income\n", "24.5,yes,1234.5\n31.25,no,52000\n19.125,,800.75\n,yes,-12000\n"
CLEAN = HEADER + BODY
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [["bmi", "café", "income"], [24.5, True, 1234.5], [31.25, False, 52000], [19.125, None, 800.75]]
ROWS += [[None, True, -12000]]
SAVED_AS = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "sep line": "sep=;\n" + GERMAN,
    "thousands points": GERMAN.replace("1234", "1.234").replace("52000", "52.000"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"').replace("52000", '"52,000"'),
    "currency": CLEAN.replace("1234.5", "$1234.5").replace("-12000", '"($12,000)"'),
    "titles": 'BMI\n"Exported, today"\n\nOutcome:,bmi\n' + CLEAN,
    "units": HEADER + "kg/m2,,USD\n" + BODY,
    "footers": CLEAN + "Total,,42035.25\n,,\nSource: our survey\n\n,,\n",
    "empty lines and columns": "".join(f",{line},\n\n" for line in CLEAN.splitlines()),
    "joined files": CLEAN.replace("19.125", HEADER + "19.125"),
    "words": CLEAN.replace("yes", "TRUE").replace("no", "False.").replace(",,", ",N/A,"),
    "index column": "".join(f"{n or ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
}


def assert_is_the_clean_table(table):
    assert table.columns == ["café", "income"]
    assert [question.type for question in table.questions] == ["yes_no", "number"]
    assert_array_equal(table.outcomes, [24.5, 31.25, 19.125, np.nan])
    assert_array_equal(table.values, [[1, 1234.5], [0, 52000], [np.nan, 800.75], [1, -12000]])
    assert table.set_aside == []


@pytest.mark.parametrize("form", SAVED_AS)
def test_forms_of_csv(saved, form):
    assert_is_the_clean_table(read_wide(saved(SAVED_AS[form]), ["weight", "BMI"]))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_encodings(saved, encoding):
    assert_is_the_clean_table(read_wide(saved(CLEAN, encoding=encoding), "bmi"))


def test_finds_the_table_among_sheets_and_below_a_title(workbook):
    about = [["column", "text"], ["bmi", "Body mass"]]
    table = [[], [None, "Survey"], *([None, *row] for row in ROWS)]
    assert_is_the_clean_table(read_wide(workbook(Empty=[], About=about, Data=table), "bmi"))


def test_two_possible_sheets_need_a_choice(workbook):
    path = workbook(Pilot=ROWS[:2], Main=ROWS)
    with pytest.raises(Invalid, match="'Pilot', 'Main' could each be the table"):
        read_wide(path, "bmi")
    assert_is_the_clean_table(read_wide(path, "bmi", sheet="main"))


def test_workbook_errors_and_dates(workbook):
    day = datetime.date(2024, 1, 31)
    rows = [[], ["y", "x", "when"], [1.234, 2, day], ["1,5", "#DIV/0!", day], [4, 5, day]]
    table = read_wide(workbook(Data=rows), "y")
    assert table.outcomes.tolist() == [1.234, 1.5, 4]
    assert table.columns == ["x"]
    assert [(cell.row, cell.line, cell.value) for cell in table.set_aside] == [(2, 4, "#DIV/0!")]


def test_a_row_of_bare_separators_keeps_its_number(saved):
    assert_array_equal(read_wide(saved("y,x\n3,2\n,\n5,7\n,\n"), "y").outcomes, [3, np.nan, 5])


def test_a_last_answer_that_looks_like_a_total_is_data(saved):
    table = read_wide(saved("health,y\nAverage,3\nGood,5\nGood,8\nAverage,2\n"), "y")
    assert table.outcomes.tolist() == [3, 5, 8, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "table.csv: The file is empty"),
        ("y,x\n", "no rows below"),
        ("yy,x\n1,2\n", "No column is named 'y'.*Did you mean 'yy'"),
        ("y,y,x\n1,2,3\n", "Two columns are named 'y'"),
        ("y,a,b\n1,2,\n24,5,3,\n4,5,6\n", "Line 3 has 4 cells"),
        ('y,a\n1,2\n3,"open\n4,5\n', "Line 3 has a quotation mark"),
        ('y,a\n1,950\n3,"1,200"\n', r"Line 3, column 'a': '1,200' could mean 1200 or 1\.2"),
        ("y;a\n1;950\n3;1.200\n", r"Line 3, column 'a': '1\.200' could mean"),
        ("y,a\nred,1\nblue,2\nred,3\n", "must be a number, or yes and no"),
        ("PK\x03\x04 cut short", "damaged"),
    ],
)
def test_refusals_name_the_cause(saved, text, message):
    with pytest.raises(Invalid, match=message):
        read_wide(saved(text), "y")


def test_another_column_settles_the_decimal_mark(saved):
    assert read_wide(saved("y;a\n1,5;950\n3;1.200\n"), "y").values[:, 0].tolist() == [950, 1200]


@pytest.mark.parametrize("limit", ["FILE_BYTES", "UNPACKED_BYTES", "ROWS", "COLUMNS", "CELLS"])
def test_limits(workbook, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(Invalid, match="too large: the limit is 2 "):
        read_wide(workbook(Data=ROWS), "bmi")


def test_a_far_cell_is_refused_before_the_sheet_is_loaded(workbook):
    with pytest.raises(Invalid, match="farthest filled cell"):
        read_wide(workbook(Data=[*ROWS, *[[]] * 2000, {"XFD": 1}]), "bmi")


CELLS = [
    "",
    " ",
    "y",
    "0",
    "1",
    "2.5",
    "1,200",
    "-3",
    "1e999",
    "yes",
    "agree",
    "5%",
    "$",
    '"',
    "Total",
    "#REF!",
]


@settings(derandomize=True, max_examples=200, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=4), max_size=6))
def test_any_table_gives_possible_answers_or_a_refusal(saved, rows):
    body = "\n".join(map(";".join, rows))
    with contextlib.suppress(Invalid):
        wide = read_wide(saved("y;a;a;b\n" + body), "y")
        for question, values in zip(wide.questions, wide.values.T, strict=True):
            assert all(
                np.isfinite(value) and value in (question.levels or [value])
                for value in values[values == values]
            )
    with contextlib.suppress(Invalid):
        long = read_long(saved("participant;example;question;value\np;e;y;4\n" + body), "y")
        assert np.isfinite(long.answers.value).all()


@pytest.mark.parametrize("rows", [grid._ROWS_PER_BATCH + more for more in (-3, -1, 0, 1, 25)])
def test_the_foot_is_found_wherever_a_batch_of_rows_ends(saved, rows):
    gap = [","] * grid._ROWS_PER_BATCH
    lines = ["y,x", *["1,2"] * rows, "y,x", *gap, *["3,4"] * rows, ",", "Total,9", *gap]
    table = read_wide(saved("\n".join(lines)), "y")
    assert_array_equal(table.outcomes, [1] * rows + [np.nan] * len(gap) + [3] * rows)
    assert_array_equal(table.values[:, 0], table.outcomes + 1)
    assert [note.split()[1] for note in table.notes] == [str(lines.index("Total,9") + 1)]
