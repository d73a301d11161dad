"""A simulated crowd for the survey in `tests.studies.builders`, in which cooking goes with a lower BMI."""

import random

from tests.studies.builders import author


def person(name, outcome, **answers):
    by = author(name)
    replies = [by.replies(question, 0, value) for question, value in answers.items()]
    return [by.joins("api", 0, simulated=True), by.reports(0, outcome), *replies]


def crowd(people, seed=0, **more):
    """`more` names further yes/no questions, each with its chance of a yes."""
    rng, events = random.Random(seed), []
    for number in range(people):
        cooking = rng.randint(0, 7)
        answers = {"cooking": cooking, "dog": rng.randint(0, 1), "sleep": rng.randint(1, 5)}
        answers |= {"commute": rng.randint(1, 3)} | {name: int(rng.random() < p) for name, p in more.items()}
        events += person(f"p{seed}-{number}", round(32 - 1.5 * cooking + rng.gauss(0, 2.5), 2), **answers)
    return events
