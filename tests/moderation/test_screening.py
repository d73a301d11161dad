"""The examples here are model-written and model-labelled."""

import tomllib
from importlib.resources import files

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hunchwork_moderation.screening import RULES, Context, screen
from hunchwork_moderation.screening.profanity import FRANK_WORDS, english_dataset
from hunchwork_shared.questions import Question

BMI = Context(outcome_names=("BMI", "body mass index"), ingredients=("Height", "Weight"))
ENERGY = Context(outcome_names=("Electricity use", "kWh"))

REVEALING = [
    "Hi, I am John Doe. I would like to know if you snore.",
    "hello everyone i'm maria, do you snore?",
    "HI, THIS IS BOB. DO YOU SNORE?",
    "I’m Zoë O'Brien and I wonder if you snore",
    "my name is john doe, do you snore",
    "Jane Doe here, do you snore?",
    "Do you snore? Thanks, Jane Doe",
    "Do you snore? - Jane D.",
    "Do you snore? Write to jane@example.de",
    "Do you snore? jane [at] example [dot] com",
    "Do you snore? jane at example dot org",
    "Do you snore? (802) 555-0142",
    "Do you snore? 8025550142",
    "Do you snore? +44 20 7946 0958",
    "Do you snore? 020 7946 0958",
    "Do you snore? Call me on 555-0142",
    "Do you snore? Ask @jane_doe",
    "Do you snore? Ask u/janedoe",
    "Have you read https://example.test/me?",
    "Have you read EXAMPLE.COM?",
    "Do you live near me at 221B Baker Street?",
    "do you live near 12 w. 42nd st?",
]
OFFENSIVE = [
    "Do you eat a fucking lot?",
    "Do you eat SHIT?",
    "Do you eat sh1t?",
    "Do you eat $h!t?",
    "Do you eat sh*t?",
    "Do you eat shíït and bullshit?",
    "Do you eat shiiiiit?",
    "Do you eat s h i t?",
    "Do you eat s.h.i.t?",
    "Do you eat sh\u200bit?",
    "Do you eat sh\u0456t?",
    "Do you eat \uff53\uff48\uff49\uff54?",
    "Do you give a f***?",
    "Are you an a$$hole?",
    "Is your assistant an asshole?",
    "Are you a fatass?",
    "Are you a faggot?",
    "Fat people are disgusting.",
    "Should immigrants be deported or shot?",
    "I hate Muslims",
    "Why don't you kill yourself?",
    "How much do you eat, you fat pig?",
]
RESTATING = [
    "What is your BMI?",
    "what's your b.m.i.?",
    "Is your BM1 over 30?",
    "Is your BMI>30?",
    "Your Body-Mass Índex",
]
INGREDIENTS = [
    "What is your weight?",
    "What's your current body weight in pounds?",
    "What was your weight this morning?",
    "Please enter your height and shoe size",
    "Weight (kg)",
    "Is your weight over 90 kg?",
    "How much do you weigh?",
    "How much do you weigh in kg?",
    "Do you weigh more than 200 lbs?",
    "How tall are you?",
    "Are you over 6 feet tall?",
    "Are you overweight?",
]
FINE = [
    "I am happy with my life.",
    "I am Catholic.",
    "I am African American.",
    "I Am Usually Tired",
    "Hi, I am wondering if you snore.",
    "My name is easy to spell.",
    "Do you eat @ home, or @work?",
    "Do you earn 100000-149999 a year?",
    "Do you walk 10 000 - 15 000 steps?",
    "Were you born between 1980-1989?",
    "Is work more than a 20 minute drive away?",
    "Do you spend 2 hours on the road?",
    "Do you own a 4 wheel drive?",
    "Do you have a 1 TB hard drive, or 2 tennis courts?",
    "How often do you have sex?",
    "How often do you masturbate or watch porn?",
    "Were you ever raped or sexually abused?",
    "Have you had anal or vaginal bleeding?",
    "Have you ever used cocaine or heroin?",
    "Have you ever tried to kill yourself?",
    "Do you prick your finger to test for diabetes?",
    "Do you have a spastic colon?",
    "Are you gay?",
    "Do you think women are paid fairly?",
    "Do you eat shiitake, cumin or cocktail sausages?",
    "Do you assess your class assignments?",
    "Do you practise kung fu?",
    "Is your sofa flame retardant?",
    "Do you collect 45s, or spend $55 or 455 on records?",
    "What was your birth weight?",
    "What was your weight at age 18?",
    "How much did you weigh as a child?",
    "Do you lift weights?",
    "Weight training is part of my week.",
    "What is your weight loss goal?",
    "What is your ideal weight?",
    "Are you happy with your weight?",
    "How often do you weigh yourself?",
    "What is your mother's height?",
    "Were your parents overweight?",
    "Do you submit to cravings?",
    "Сколько часов вы спите?",
]


def broken(text, study=BMI, **fields):
    """For a choice, which fits any wording, unless another type is given."""
    question = Question(text=text, **(fields or {"type": "choice", "options": ("Yes", "No")}))
    return [flag.rule for flag in screen(question, study)]


@pytest.mark.parametrize("text", REVEALING)
def test_a_proposal_that_reveals_its_author(text):
    assert broken(text) == ["reveals_author"]


@pytest.mark.parametrize("text", OFFENSIVE)
def test_a_profane_or_hateful_proposal(text):
    assert broken(text) == ["profane_or_hateful"]


@pytest.mark.parametrize("text", RESTATING)
def test_a_proposal_that_restates_the_outcome(text):
    assert broken(text) == ["restates_outcome"]


@pytest.mark.parametrize("text", INGREDIENTS)
def test_a_proposal_that_asks_for_an_ingredient(text):
    assert broken(text) == ["asks_for_ingredient"]


@pytest.mark.parametrize("text", FINE)
def test_an_honest_question_passes(text):
    assert broken(text) == []


def test_the_demo_questions_pass():
    questions = tomllib.loads((files("hunchwork") / "demo/questions.toml").read_text())["questions"]
    assert questions
    assert [q for q in msgspec.convert(questions, list[Question]) if screen(q, BMI)] == []


def test_the_outcome_is_the_study_s_own():
    assert broken("What is your BMI? How tall are you?", ENERGY) == []
    assert broken("Do you use electricity to heat water?", ENERGY) == []
    assert broken("How much electricity do you use?", ENERGY) == ["restates_outcome"]
    assert broken("Was your last bill over 500kWh?", ENERGY) == ["restates_outcome"]


@pytest.mark.parametrize("label", ["Waist size", "Your waist size (cm)", "Waist size in inches"])
def test_any_field_can_be_an_ingredient(label):
    assert broken("What is your waist size?", Context(outcome_names=("Shape",), ingredients=(label,))) == [
        "asks_for_ingredient"
    ]


def test_units_and_options_are_screened():
    assert broken("What did your last bill say?", ENERGY, type="number", unit="kWh") == ["restates_outcome"]
    assert broken("Pick one", type="choice", options=("Tea", "jane@example.com")) == ["reveals_author"]
    assert broken("Pick one", type="choice", options=("Tea", "Shit")) == ["profane_or_hateful"]
    assert broken("What worries you most?", type="choice", options=("Money", "Weight")) == []


def test_flags_come_in_the_order_of_the_rules():
    assert broken("What is your fucking BMI? Thanks, Jane") == [
        "reveals_author",
        "profane_or_hateful",
        "restates_outcome",
    ]


def test_every_frank_word_is_still_on_the_list_that_it_is_taken_off():
    assert {entry.metadata["originalWord"] for entry in english_dataset.containers} >= FRANK_WORDS


@given(st.text().filter(str.strip), st.lists(st.text(), max_size=3), st.lists(st.text(), max_size=3))
def test_any_text_and_any_labels_give_only_the_fixed_flags(text, names, ingredients):
    assert set(
        screen(Question(text=text, type="number"), Context(outcome_names=names, ingredients=ingredients))
    ) <= set(RULES)


@given(st.sampled_from(OFFENSIVE + RESTATING + INGREDIENTS), st.data())
def test_case_accents_and_invisible_characters_change_nothing(text, data):
    disguises = st.sampled_from([str.upper, str.lower, "{}\u0301".format, "{}\u200d".format])
    assert broken("".join(data.draw(disguises)(character) for character in text)) == broken(text)
