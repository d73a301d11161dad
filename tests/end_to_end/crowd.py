"""A simulated crowd in which sitting goes along with BMI, and nothing else does."""

import random

SITTING = {"text": "How many hours a day do you sit?", "type": "number", "unit": "hours", "min": 0, "max": 24}


def take_part(deployment, people, noise=5.0):
    rng = random.Random(1)
    for _ in range(people):
        hours = rng.randint(2, 14)
        person = deployment.join(round(min(max(20 + hours + rng.gauss(0, noise), 12), 60), 1))
        answers = {"number": rng.randint(0, 7), "yes_no": rng.randint(0, 1), "likert": rng.randint(1, 5)}
        last = person.answer_all(
            lambda question, hours=hours, answers=answers: (
                hours if question["text"] == SITTING["text"] else answers.get(question["type"], "Bus")
            )
        )
    return person, last
