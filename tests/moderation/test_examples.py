"""A panel's examples. They are model-written and model-labelled."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hunchwork_moderation.screening import EXAMPLE_RULES, Context, screen_example

BUICK = "2005 Buick Century sedan, 8,221 miles, 6 cylinders"
CARS = Context(kind="panel", outcome_names=("Price",), outcome_unit="USD", examples=(BUICK,))
LISTING = "https://cars.example.com/u/@dealer/8025550142/a55-5h17?id=fuK9"


def broken(description, evidence="Sold for $17,314", source=LISTING, context=CARS):
    return [flag.rule for flag in screen_example(description, evidence, source, context)]


@pytest.mark.parametrize(
    "description",
    [
        "2005 Buick Century sedan, 8,222 miles, 6 cylinders",
        "2005 Buick Century sedan, 8,221 miles, 4 cylinders",
        "2005 Buick Century coupe, 8,221 miles, 6 cylinders",
        "2005 Saab 9-3 Linear convertible, 20,135 miles, 2.0 L, 210 hp @ 5500 rpm",
        "2004 Ford Escort, 4 wheel drive, fair price, 2 owners, stock no. 8025550142",
        "Dodge Ram 2500, Cummins diesel, sold 2019 by its first owner",
        "3-bedroom house at 12 Elm Street",
    ],
)
def test_an_ordinary_example_passes(description):
    assert broken(description) == []


@pytest.mark.parametrize(
    "ending",
    [
        "price: 17314",
        "the price was about 17,000",
        "Price (USD) 17314",
        "$17,314",
        "17k dollars",
        "17.314 €",
        "sold for 17314",
        "asking 17,000",
        LISTING,
        "see cars.example.com",
    ],
)
def test_a_description_that_gives_away_the_outcome(ending):
    assert broken(f"2005 Buick Lacrosse, {ending}") == ["gives_away_outcome"]


@pytest.mark.parametrize(
    ("name", "unit", "telling", "harmless"),
    [
        ("Mileage", "miles", "Buick, 8,221 miles", "Buick, $4,500"),
        ("Age", "years", "A 12-year-old oak", "An oak, 12 m tall, garage 3 m away"),
        ("Calories", None, "A bagel, 250 calories", "A bagel, 100 g"),
    ],
)
def test_the_outcome_is_the_panel_s_own(name, unit, telling, harmless):
    context = replace(CARS, outcome_names=(name,), outcome_unit=unit)
    assert broken(telling, context=context) == ["gives_away_outcome"]
    assert broken(harmless, context=context) == []


def test_a_yes_no_outcome_needs_no_figure():
    context = Context(kind="panel", outcome_names=("The tenant won",), outcome_type="yes_no")
    assert broken("A deposit of $900 was kept. Tenant won.", context=context) == ["gives_away_outcome"]
    assert broken("A deposit of $900 was kept. The tenant wonders why.", context=context) == []


@pytest.mark.parametrize("field", ["description", "evidence", "source"])
@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("A shitty car", "profane_or_hateful"),
        ("My name is Jane Doe", "reveals_author"),
        ("Write to jane@example.com", "reveals_author"),
        ("Call (802) 555-0142", "reveals_author"),
        ("A stolen car", "held_topic"),
    ],
)
def test_every_field_is_screened(field, text, rule):
    context = replace(CARS, hold_topics=("stolen",))
    assert rule in broken(**{"description": "A red car", field: text}, context=context)


def test_the_words_of_a_link_are_screened():
    assert broken("A red car", source="https://example.com/fucking_cars") == ["profane_or_hateful"]


@pytest.mark.parametrize("description", [BUICK, "2005 buick century SEDAN: 8221 miles; 6 cylinders."])
def test_a_repeated_example(description):
    assert broken(description) == ["repeats_example"]


@given(st.text(), st.text(), st.text(), st.text(), st.text())
def test_any_text_and_any_outcome_give_only_the_fixed_flags(description, evidence, source, name, unit):
    context = replace(CARS, outcome_names=(name,), outcome_unit=unit, hold_topics=(name,))
    assert set(screen_example(description, evidence, source, context)) <= set(EXAMPLE_RULES)
