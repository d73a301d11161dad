"""A small table with a question of every type, of which `size` and `colour` drive the outcome."""

import numpy as np

from hunchwork.simulation.truth import Truth
from hunchwork_shared.questions import Question

QUESTIONS = [
    Question(id="size", text="How large is it?", type="number", min=0, max=10),
    Question(id="colour", text="Which colour is it?", type="choice", options=("Red", "Green", "Blue")),
    Question(id="new", text="Is it new?", type="yes_no"),
    Question(id="liked", text="People like it.", type="likert"),
]


def small_truth(rows=160, useless=0):
    rng = np.random.default_rng(0)
    size, colour = rng.uniform(0, 10, rows), rng.integers(1, 4, rows)
    columns = [size, colour, rng.integers(2, size=rows), rng.integers(1, 6, rows)]
    extra = [Question(id=f"n{n}", text=f"Useless {n}?", type="number") for n in range(useless)]
    outcomes = 50 - size + 3 * (colour == 2) + rng.normal(0, 0.5, rows)
    values = np.column_stack([*columns, *rng.normal(size=(useless, rows))])
    return Truth(Question(text="Price", type="number"), outcomes, QUESTIONS + extra, values)
