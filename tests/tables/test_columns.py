"""What a column is taken to ask, with and without a codebook, and which cells are set aside."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import Question, id_from_text
from hunchwork_shared.tables.wide import read_wide

BLANK = np.nan


@pytest.fixture
def read(saved):
    def read_columns(columns, codebook=None, **options):
        rows = zip(*columns.values(), strict=True)
        lines = [
            "\t".join(["y", *columns]),
            *("\t".join(map(str, [20 + n % 3, *row])) for n, row in enumerate(rows)),
        ]
        return read_wide(saved("\n".join(lines)), "y", codebook and saved(codebook, "book.csv"), **options)

    return read_columns


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        ([0, 1, "1.0", "NA"], "yes_no", [0, 1, 1, BLANK]),
        (["Y", "n", "don't know", "Yes"], "yes_no", [1, 0, BLANK, 1]),
        (["F"] * 5 + ["M"], "choice", [1] * 5 + [2]),
        (["Red", "blue", "red ", "Blue."], "choice", [2, 1, 2, 1]),
        ([1, 2, 1, 2, "3+", "3+"], "choice", [1, 2, 1, 2, 3, 3]),
        (["Strongly disagree", "Neutral", "agree"], "likert", [1, 3, 4]),
        (["Somewhat agree", "Agree", "Strongly agree"], "likert", [5, 6, 7]),
        (["15%", "7.5 %", 20, 0.2], "number", [15, 7.5, 20, BLANK]),
        (["70 kg", "80kg", "65 kg", "150 lb"], "number", [70, 80, 65, BLANK]),
        (["$5", "$7", "€6", "−3"], "number", [5, 7, BLANK, -3]),
        ([3, 4.5, "about 7", 9, "inf"], "number", [3, 4.5, BLANK, 9, BLANK]),
    ],
)
def test_infers_types(read, cells, kind, values):
    table = read({"a": cells})
    assert table.questions[0].type == kind
    assert_array_equal(table.values[:, 0], values)
    assert len(table.set_aside) == np.isnan(values).sum() - cells.count("NA")


def test_identifiers_dates_and_free_text_are_left_out(read):
    columns = {
        "householdId": [7, 7, 9, 3, 4, 4, 5, 6],
        "n": range(1, 9),
        "seen": ["31/01/2024", "1 Feb 2024"] * 4,
        "start date": range(45000, 45016, 2),
        "remark": [f"remark {n}" for n in range(8)],
        "Age in years": range(30, 46, 2),
    }
    table = read(columns)
    assert [question.id for question in table.questions] == [id_from_text("Age in years")]
    assert [note.split(".")[0] for note in table.notes] == [
        "Left out as identifiers: 'householdId', 'n'",
        "Left out as dates: 'seen', 'start date'",
        "Left out as free text: 'remark'",
    ]
    assert "n" in read(columns, "column,type\nn,number").columns


@pytest.mark.parametrize(
    ("cells", "absurd"),
    [
        ([0, 1, 2, 3, 5, 10, 4, 200_000], ["200000"]),
        ([7, 8, 6, 9, 7.5, 3500], []),
        ([3.1, 3.4, 2.9, 3.3, 3.2, 3900], []),
        ([0] * 60 + [90_000, 120_000], []),
        ([10**power for power in range(9)], []),
    ],
)
def test_only_a_vast_gap_is_absurd(read, cells, absurd):
    assert [cell.value for cell in read({"a": cells}).set_aside] == absurd
    assert read({"a": cells}, "column,min,max\na,0,1e9").set_aside == []


def test_a_codebook_sets_types_and_bounds(read):
    codebook = (
        "MAX;Name;Type;Text;Options;Core;Unit\n21,5;Y\n7;A;Number;Days?;;yes;days\n"
        ";b;yes/no\n;c;;;0=Rent|1=Own\n;d;ignore\n;gone\n"
    )
    table = read({"a": [3, 9, 7], "b": [1, 0, 11], "c": [0, "own", 2], "d": [1, 2, 3]}, codebook)
    assert table.questions[0] == Question(id="a", text="Days?", type="number", max=7, unit="days", core=True)
    assert_array_equal(table.values, [[3, 1, 1], [BLANK, 0, 2], [7, BLANK, BLANK]])
    assert_array_equal(table.outcomes, [20, 21, BLANK])
    assert [(cell.row, cell.column) for cell in table.set_aside] == [(2, 0), (3, None), (3, 1), (3, 2)]
    assert table.set_aside[0].reason == "The answer must be at most 7, not 9."
    assert "In the codebook but not in the table: 'gone'." in table.notes


@pytest.mark.parametrize(
    ("other", "scale", "first", "set_aside"),
    [
        ([1, 6, 7, 7, 0, 10], 7, 2, ["0", "10"]),
        ([1, 2, 3, 4, 5, 7], 5, 2, ["7"]),
        ([0, 0, 1, 2, 3, 4], 5, 3, []),
    ],
)
def test_one_likert_scale_for_the_table(read, other, scale, first, set_aside):
    table = read({"a": [2, 1, 3, 4, 2, 3], "b": other}, "column,type\na,likert\nb,likert")
    assert [question.scale for question in table.questions] == [scale, scale]
    assert table.values[0, 0] == first
    assert [cell.value for cell in table.set_aside] == set_aside
    assert f"from 1 to {scale}" in table.notes[0]


def test_known_questions_match_by_id_or_text(read):
    known = [
        Question(id="cook", text="Cook?", type="number", max=7),
        Question(id="pet", text="A pet?", type="yes_no"),
    ]
    table = read({"a  PET?": [1, 5], "Cook": [0, 1]}, known=known)
    assert table.questions == known[::-1]
    assert_array_equal(table.values, [[1, 0], [BLANK, 1]])


@pytest.mark.parametrize(
    ("codebook", "message"),
    [
        ("column,type\na,colour", "book.csv: Line 2, about 'a': The type 'colour'"),
        ("column,min,max\na,5,2", "`min` must be below `max`"),
        ("column,scale\na,10", "not 1-10"),
        ("column,type\na,number\na,likert", "Line 3.*twice"),
        ("column,options\na,red|blue|green", "count its options from 0"),
        ("column,options\na,x|X", "cannot be a question"),
    ],
)
def test_codebook_mistakes(read, codebook, message):
    with pytest.raises(Invalid, match=message):
        read({"a": [0, 1, 1]}, codebook)
