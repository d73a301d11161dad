"""Repeats, with and without the real embedding model. The pairs are model-written and model-labelled."""

import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hunchwork_moderation.screening import Context, embeddings, screen
from hunchwork_shared.errors import HunchworkError
from hunchwork_shared.questions import Question
from hunchwork_shared.similarity import similar

REPEATS = [
    ("Do you floss?", "do you FLOSS"),
    ("Do you have a dog?", "Do you own any dogs?"),
    ("Do you have a dog?", "I have a dog."),
    ("Do you go to a café?", "Do you usually go to the cafe?"),
    ("Do you eat breakfast?", "Do you eat breakfsat?"),
    ("Do you smoke?", "Are you smoking?"),
    ("Do you earn over 50,000?", "Do you earn over 50000?"),
    ("Do you eat sweets?", "Do you eat sweets (e.g. toffee)?"),
    ("How many times a week do you run?", "On average, how often do you run each week?"),
    ("How many siblings do you have?", "Number of siblings"),
    ("Вы курите?", "вы курите"),
]
SERIES = [
    ("Have you been married for over 5 years?", "Have you been married for over 10 years?"),
    ("Do you sleep over 6.5 hours?", "Do you sleep over 5.6 hours?"),
    ("How many of your windows face east?", "How many of your windows face west?"),
    ("Is your manager male?", "Is your manager female?"),
    ("Is your maternal grandmother alive?", "Is your paternal grandmother alive?"),
    ("Do you have hypertension?", "Do you have hypotension?"),
    ("Are you employed?", "Are you unemployed?"),
    ("Do you like beer?", "Do you like beef?"),
    ("Do you take vitamin A?", "Do you take vitamin D?"),
    ("Do you drink tea?", "Do you drink green tea?"),
    ("Do you eat before 8?", "Do you eat after 8?"),
    ("Do you smoke?", "Did you smoke?"),
    ("Do you smoke?", "Does your mother smoke?"),
    ("Do you have cousins?", "How many cousins do you have?"),
    (
        "When you were a child, did you often eat candy?",
        "When you were a child, did you eat sugary cereal?",
    ),
    ("Do you care?", "Do you have a car?"),
    ("Do you have a plan?", "Do you have a plane?"),
    ("How many hours do you work on weekdays?", "How many hours do you work on weekends?"),
]
PARAPHRASES = [
    ("How many hours do you sleep each night?", "How much sleep do you get on a typical night?"),
    ("How far is your commute to work?", "What distance do you commute to your job?"),
    ("How many people live in your house?", "How many people are there in your home, including you?"),
    ("Are you afraid of flying?", "Do you have a fear of air travel?"),
    ("How often do you eat fast food?", "How many fast food meals do you eat?"),
]


def broken(text, *questions, **settings):
    context = Context(outcome_names=("Happiness",), questions=questions, **settings)
    return [flag.rule for flag in screen(Question(text=text, type="choice", options=("A", "B")), context)]


@pytest.fixture
def unloaded_model():
    embeddings._embedder.cache_clear()
    yield
    embeddings._embedder.cache_clear()


@pytest.mark.parametrize("with_embeddings", [False, True])
@pytest.mark.parametrize(("first", "second"), REPEATS)
def test_a_repeat(first, second, with_embeddings):
    assert broken(second, first, embeddings=with_embeddings) == ["repeats_question"]
    assert broken(first, second, embeddings=with_embeddings) == ["repeats_question"]


@pytest.mark.parametrize("with_embeddings", [False, True])
@pytest.mark.parametrize(("first", "second"), SERIES)
def test_a_series_passes(first, second, with_embeddings):
    assert broken(second, first, embeddings=with_embeddings) == []
    assert broken(first, second, embeddings=with_embeddings) == []


def test_a_repeat_is_found_in_a_long_series():
    series = [f"Do you walk over {steps} steps?" for steps in range(5_000)]
    assert broken("do you walk over 4321 steps", *series) == ["repeats_question"]
    assert broken("Do you walk over 43210 steps?", *series) == []


@pytest.mark.parametrize(("first", "second"), PARAPHRASES)
def test_a_paraphrase_takes_embeddings(first, second):
    others = [text for pair in PARAPHRASES if first not in pair for text in pair]
    assert broken(second, first) == []
    assert broken(second, *others, embeddings=True) == []
    assert broken(second, *others, first, embeddings=True) == ["paraphrases_question"]


def test_the_model_loads_once_from_a_folder(unloaded_model, monkeypatch, tmp_path):
    folder = Path(embeddings._model_file("tokenizer.json")).parent
    embeddings._model_file("onnx/model.onnx")
    first, second = PARAPHRASES[0]
    monkeypatch.setenv(embeddings.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(HunchworkError, match=r"tokenizer\.json is missing"):
        broken(second, first, embeddings=True)
    for each in (folder, tmp_path):
        monkeypatch.setenv(embeddings.FOLDER_VARIABLE, str(each))
        assert broken(second, first, embeddings=True) == ["paraphrases_question"]


def test_the_extra_is_needed_only_if_asked_for(unloaded_model, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert broken("Do you floss?", "Do you run?") == []
    with pytest.raises(HunchworkError, match=r"Install `hunchwork\[embeddings\]`"):
        broken("Do you floss?", "Do you run?", embeddings=True)


def test_similar_questions_come_closest_first():
    questions = ["Do you drink green tea at work?", "Do you floss?", "Do you drink tea?", "Is it a Buick?"]
    assert similar("do you drink tea", questions, 5) == [2, 0]
    assert similar("do you drink tea", questions, 1) == [2]
    assert similar("green", questions, 5) == [0]
    assert similar("How old are you?", questions, 5) == []
    assert similar("", [*questions, "?"], 5) == []


@given(st.text(), st.lists(st.text()), st.integers(0, 5))
def test_similar_gives_distinct_indices_within_the_limit(text, candidates, limit):
    found = similar(text, candidates, limit)
    assert len(set(found)) == len(found) <= limit
    assert set(found) <= set(range(len(candidates)))
