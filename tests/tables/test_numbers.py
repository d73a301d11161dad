import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hunchwork_shared.errors import Invalid
from hunchwork_shared.numbers import parse_number, read_number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (" 12 ", 12),
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("1234,567", 1234.567),
        ("1.234", 1.234),
        (".5", 0.5),
        ("1 234,5", 1234.5),
        ("1\N{NARROW NO-BREAK SPACE}234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1,234,567", 1234567),
        ("1.234.567", 1234567),
        ("12,34,567", 1234567),
        ("1’234.5", 1234.5),
        ("−3,5", -3.5),
        ("2.5E+3", 2500),
        ("\uff11\uff12\uff0e\uff15", 12.5),
    ],
)
def test_reads_what_people_type(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(
    "text",
    ["nan", "inf", "1e999", "1_000", "5 ft", "10²", "1 2", "1,2,3", "1,234 567", "3-4", "-", "9" * 400],
)
def test_refuses_what_is_not_a_finite_number(text):
    with pytest.raises(Invalid, match="is not a number"):
        parse_number(text)


def test_asks_for_a_number_when_given_none():
    with pytest.raises(Invalid, match="Type a number"):
        parse_number(" ")


def test_names_both_readings_of_an_ambiguous_comma():
    with pytest.raises(Invalid, match=r"could mean 1234 or 1\.234"):
        parse_number("1,234")


@settings(derandomize=True)
@given(st.floats(-1e12, 1e12))
def test_either_convention_reads_back(number):
    english = f"{number:,.2f}"
    german = english.translate(str.maketrans(",.", ".,"))
    assert parse_number(repr(number)) == number
    assert parse_number(english) == parse_number(german) == read_number(german, ",") == round(number, 2)


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789.,-+e '−", max_size=12))
def test_any_text_is_a_finite_number_or_refused(text):
    try:
        number = parse_number(text)
    except Invalid:
        return
    assert math.isfinite(number)
