import math
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hunchwork.templates import template_text
from hunchwork_shared.errors import Invalid
from hunchwork_shared.formula import parse_formula
from hunchwork_shared.study_file import parse_study

BMI = parse_study(template_text("bmi")).outcome
ENERGY = parse_study(template_text("energy")).outcome


def test_metric_and_imperial_agree():
    assert BMI.from_fields({"height_cm": 180, "weight_kg": 81}) == 25
    metric = BMI.from_fields({"height_cm": 182.88, "weight_kg": 81.6466})
    assert BMI.from_fields({"height_ft": 6, "weight_lb": 180}) == pytest.approx(metric, rel=1e-5)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"height_cm": 1.8, "weight_kg": 81}, r"Height \(cm\) must be between 90 and 250"),
        ({"height_cm": 180}, r"Weight \(kg\) is missing"),
        ({"height_cm": 180, "weight_lb": 180}, "one form"),
        ({}, "one form"),
    ],
)
def test_bad_fields_are_refused_with_the_reason(fields, cause):
    with pytest.raises(Invalid, match=cause):
        BMI.from_fields(fields)


def test_a_series_is_averaged_over_its_window():
    first, *_, last = periods = ENERGY.series.periods
    assert len(periods) == 12
    assert ENERGY.from_readings({first: 300, last: 500}) == 400
    with pytest.raises(Invalid, match=f"from {first} to {last}"):
        ENERGY.from_readings({"1999-01": 300})
    with pytest.raises(Invalid, match="not 46575"):
        ENERGY.from_readings({first: 46_575, last: 500})


@pytest.mark.parametrize(
    "text",
    ["__import__('os').getcwd()", "x.real", "x[0]", "x ^ 2", "'x'", "x if x else 1", "log(x, 2)", "x +", "2"],
)
def test_only_arithmetic_over_the_fields_is_a_formula(text):
    with pytest.raises(ValueError, match="`formula`"):
        parse_formula(text, {"x"})


@pytest.mark.parametrize(
    "text", ["1 / (x - 1)", "9 ** 9 ** 9 ** x", "(-x) ** 0.5", "log(-x)", "1e308 * 10 * x"]
)
def test_a_formula_without_a_finite_result_is_refused(text):
    with pytest.raises(Invalid, match="cannot be worked out"):
        parse_formula(text, {"x"})({"x": 1.0})


def _combine(left, symbol, right):
    operation = {"+": float.__add__, "-": float.__sub__, "*": float.__mul__}[symbol]
    return f"({left[0]} {symbol} {right[0]})", operation(left[1], right[1])


@given(
    st.recursive(
        st.sampled_from([("x", 1.5), ("2", 2.0), ("-0.25", -0.25), ("sqrt(4)", 2.0)]),
        lambda parts: st.builds(_combine, parts, st.sampled_from("+-*"), parts),
        max_leaves=10,
    )
)
def test_a_formula_computes_what_it_says(expression):
    text, value = expression
    assert parse_formula(f"x + {text}", {"x"})({"x": 1.5}) == 1.5 + value


@given(st.text("x0129.e+-*/() ,_\\\n\0é", max_size=30))
def test_any_text_is_refused_or_gives_a_finite_number(text):
    with suppress(ValueError, Invalid):
        assert math.isfinite(parse_formula(f"x{text}", {"x"})({"x": 2.0}))
