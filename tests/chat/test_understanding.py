import math
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hunchwork_gateway.chat.steps.questions import value_or_skip
from hunchwork_gateway.chat.steps.step import Reply
from hunchwork_gateway.chat.understanding import read_answer, read_option, read_quantity
from hunchwork_gateway.chat.words import command_in
from hunchwork_gateway.language import LANGUAGES, speaking
from hunchwork_gateway.wording import level_names
from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import Question


def number(unit=None, text="How much?"):
    return Question(text=text, type="number", unit=unit)


YES_NO, FIVE = Question(text="Dog?", type="yes_no"), Question(text="I sleep.", type="likert")
SEVEN = Question(text="I sleep.", type="likert", scale=7)
TRAVEL = Question(text="How?", type="choice", options=("Walk", "Bus", "Not sure"))
RANGES = Question(text="How many?", type="choice", options=("0", "1–2", "3 or more"))
DAYS = number(text="How many days a week do you cook?")

UNDERSTOOD = {
    YES_NO: {
        "yep": 1,
        "Nope!": 0,
        "SÍ": 1,
        "👍🏽": 1,
        " n ": 0,
        "don’t know": None,
        "no sé": None,
        "I don't": 0,
    },
    FIVE: {"Strongly agree": 5, "disagree": 2, "neutral": 3, "4": 4, "muy en desacuerdo": 1, "idk": None},
    SEVEN: {"somewhat agree": 5, "agree": 6, "7": 7},
    TRAVEL: {"bus": 2, "1": 1, "not sure": 3, "skip": None},
    RANGES: {"0": 1, "3 or more": 3},
    number(): {"about 3": 3, "1,5": 1.5, "~2.5": 2.5, "3ish": 3, "-4": -4, "1 234,5": 1234.5, "three": 3},
    number("kg"): {"70 kg": 70, "70kg": 70, "154 lbs": 69.8532, "70,5 kilos": 70.5, "1.234.567 g": 1234.57},
    number("cm"): {"5'10": 177.8, "5’10”": 177.8, "5 ft 10 in": 177.8, "1,75 m": 175, "6'": 182.88},
    number("hours"): {"90 min": 1.5, "30m": 0.5, "two hours": 2},
    number("USD"): {"$1,200.50": 1200.5},
    number("meals"): {"1 meal": 1, "none": 0},
    DAYS: {"3 days": 3, "3 days a week": 3},
}
AMBIGUOUS = {
    YES_NO: ["maybe", "yes and no", "yes?", "ok", "1", "2", "", "t", "ja"],
    FIVE: ["yes", "often", "6", "0", "3.5", "agree or disagree", "not agree"],
    TRAVEL: ["b", "4", "walk and bus", "", "!"],
    RANGES: ["1", "2", "3"],
    number(): ["1,500", "1.500", "3-4", "3 or 4", "1/2", "5k", "70 kg", "5'10", "a few", "nan", "1e9", "<3"],
    number("kg"): ["70 cm", "11 st 4", "70 kg?", "two hundred", "once", "70 or less"],
    number("cm"): ["5'13", "5 10", "5.10 ft", "5,9 feet"],
    number("miles"): ["5m"],
    number("km"): ["5 m"],
    number("ms"): ["5 m"],
    number("hours"): ["2 days", "1:30", "1h30"],
    number("USD"): ["€20", "20 pounds"],
    DAYS: ["3 weeks", "3 days a month"],
}


@pytest.mark.parametrize("question", UNDERSTOOD)
def test_what_people_type_is_understood(question):
    assert {text: value_or_skip(Reply(text), question) for text in UNDERSTOOD[question]} == UNDERSTOOD[
        question
    ]


@pytest.mark.parametrize(
    ("question", "text"), [(question, text) for question, texts in AMBIGUOUS.items() for text in texts]
)
def test_what_could_mean_two_things_is_asked_again(question, text):
    with pytest.raises(Invalid):
        value_or_skip(Reply(text), question)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_level_is_understood_as_it_is_shown(language):
    with speaking(language):
        for question in (YES_NO, FIVE, SEVEN):
            names = level_names(question)
            assert [read_answer(name, question) for name in names.values()] == list(names)


@given(st.integers(1, 999), st.integers(1, 999), st.sampled_from(".,"), st.sampled_from(LANGUAGES))
def test_both_ways_offered_out_of_an_ambiguity_are_understood(whole, rest, mark, language):
    with speaking(language):
        with pytest.raises(Invalid) as refusal:
            read_quantity(f"{whole}{mark}{rest:03}", None)
        large, small = (read_quantity(refusal.value.values[name], None) for name in ("large", "small"))
    assert (large, small) == (whole * 1000 + rest, float(f"{whole}.{rest:03}"))


@given(
    st.decimals(-(10**6), 10**6, places=2),
    st.sampled_from(".,"),
    st.sampled_from(["{}", "about {}", "~{} kg", "{}KG", " {} kilos or so "]),
)
def test_a_number_survives_its_mark_hedge_and_unit(value, mark, form):
    assert read_quantity(form.format(f"{value:f}".replace(".", mark)), "kg") == float(value)


@given(
    st.integers(0, 9999), st.integers(0, 9999), st.sampled_from(["-", " to ", " or ", "/", ":", ", ", "x"])
)
def test_two_numbers_are_never_taken_for_one(first, second, between):
    with pytest.raises(Invalid):
        read_quantity(f"{first}{between}{second}", "kg")


@given(st.text() | st.text("0123456789.,'\" -kgmft~$"), st.sampled_from(list(UNDERSTOOD)))
def test_any_text_gives_a_possible_answer_or_a_reason(text, question):
    command_in(text)
    with suppress(Invalid):
        value = read_answer(text, question)
        assert value in question.levels if question.levels else math.isfinite(value)


def test_a_number_does_not_pick_from_a_list_that_showed_none():
    """Typed when asked for an answer's source, it may well be a correction of the answer."""
    assert read_option("Measured!", ["memory", "measured"]) == 2
    with pytest.raises(Invalid):
        read_option("2", ["memory", "measured"])


@pytest.mark.parametrize(
    ("language", "locale", "with_point", "with_comma"),
    [
        ("en", "en-US,en;q=0.9", 1.234, 1234),
        ("es", "es-ES", 1234, 1.234),
        ("es", "pt-br", 1234, 1.234),
        # Here the chat itself writes the other decimal mark, which they may be copying.
        ("es", "es-MX", 1.234, None),
        ("es", "es-419", 1.234, None),
        ("en", "de-DE", None, 1.234),
        *(("es", locale, None, None) for locale in ("es", "es,en-US", "xx-YY", "*")),
    ],
)
def test_the_region_tells_a_thousand_from_a_fraction_or_else_it_is_asked(
    language, locale, with_point, with_comma
):
    def read(text):
        with speaking(language), suppress(Invalid):
            return value_or_skip(Reply(text, locale=locale), number("kg"))

    assert [read("1.234 kg"), read("1,234")] == [with_point, with_comma]
    assert [read("1.5"), read("1,5"), read("1.234,5")] == [1.5, 1.5, 1234.5]
