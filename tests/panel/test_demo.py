import numpy as np

from hunchwork.demo import panel
from hunchwork_modeler.engine.effects import dominates
from hunchwork_shared.questions import Question


def test_no_question_of_the_demo_waits_for_a_moderator():
    cars = list(panel._cars().values())
    prices, limit = np.array([float(car["price"]) for car in cars]), panel.demo_study().model.dominant_r2
    for text, answer in panel._ANSWERS.items():
        answers = np.array([answer(car) for car in cars], float)
        assert not dominates(Question(text=text, type="number"), answers, prices, limit)
