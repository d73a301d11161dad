"""Whatever is typed, a parser gives a usable value or a sentence."""

import math
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hunchwork_gateway import language
from hunchwork_gateway.chat.understanding import read_answer
from hunchwork_gateway.chat.words import command_in, is_skip
from hunchwork_gateway.typed_numbers import typed_number
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Invalid, Phrase
from hunchwork_shared.formula import parse_formula
from hunchwork_shared.questions import Question
from tests.guards.hostile import hostile_text
from tests.guards.stage import EFFORT

QUESTIONS = (
    Question(text="Dog?", type="yes_no"),
    Question(text="I sleep.", type="likert", scale=7),
    Question(text="How?", type="choice", options=("Walk", "Bus")),
    Question(text="How many days?", type="number"),
    Question(text="How tall?", type="number", unit="mm"),
)
LANGUAGES = st.sampled_from(language.LANGUAGES)
many = settings(max_examples=200 * EFFORT)


def assert_can_be_shown(error):
    assert 0 < len(language.sentence(error).encode()) < 1_000


@many
@given(hostile_text("1", "000", ",", ".", "e", "E+", "−", "'"), LANGUAGES)
@example("9" * 30, "en")
@example("-1e308", "es")
def test_a_number_is_finite_and_can_be_shown(text, spoken):
    with language.speaking(spoken):
        try:
            number = typed_number(text, spoken)
        except Invalid as error:
            assert_can_be_shown(error)
        else:
            assert math.isfinite(number)
            assert language.figure(number)
            assert language.percent(number)
            assert typed_number(language.typed(number), spoken) == pytest.approx(number)


@many
@given(hostile_text("1", "5'", "11", ",", " km", " miles", "about ", "two", "/", "yes", "$"), LANGUAGES)
def test_a_chat_reply_is_a_possible_code_or_is_refused(text, spoken):
    with language.speaking(spoken):
        command_in(text), is_skip(text)
        for question in QUESTIONS:
            try:
                code = read_answer(text, question)
            except Invalid as error:
                assert_can_be_shown(error)
            else:
                assert code in question.levels if question.levels else math.isfinite(code)


@many
@given(hostile_text("x", "**", "*", "/", "+", "-", "(", ")", "log(", "sqrt("), st.floats(allow_nan=False))
@example("-" * 198 + "x", 1.0)
@example("(" * 99 + "x" + ")" * 99, 1.0)
@example("x" + "**x" * 66, 9.0)
@example("x+" + "9" * 198, 1.0)
@example("x+" + "[" * 99 + "]" * 99, 1.0)
@example("x+" + "~" * 197 + "x", 1.0)
@example("x*(-8)**0.5", 1.0)
def test_a_formula_gives_a_finite_number_or_is_refused(text, x):
    for each in (text, f"x+{text}"):
        try:
            formula = parse_formula(each, {"x"})
        except ValueError as error:
            assert_can_be_shown(Invalid(str(error)))
        else:
            with suppress(Invalid):
                assert math.isfinite(formula({"x": x}))


def test_an_untranslated_phrase_can_be_stored_and_sent():
    assert encode(language.sentence(Invalid(Phrase("No such sentence.")))) == b'"No such sentence."'
