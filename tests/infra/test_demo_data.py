import csv
import tomllib
from importlib.resources import files

import msgspec

from hunchwork_shared.questions import Question
from scripts.extract_nhefs import extract

DEMO = files("hunchwork") / "demo"


def test_the_shipped_extract_is_what_its_script_writes():
    assert (DEMO / "nhefs.csv").read_text() == extract()


def test_every_answer_fits_its_question_and_every_option_is_used():
    rows = list(csv.DictReader((DEMO / "nhefs.csv").read_text().splitlines()))
    tables = tomllib.loads((DEMO / "questions.toml").read_text())["questions"]
    questions = msgspec.convert(tables, list[Question])
    assert list(rows[0]) == ["height_cm", "weight_kg", *(question.id for question in questions)]
    for question in questions:
        answers = {float(row[question.id]) for row in rows if row[question.id]}
        for answer in answers:
            question.check(answer)
        assert question.levels is None or answers == set(question.levels)
