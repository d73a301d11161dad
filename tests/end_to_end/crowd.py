"""Simulated crowds: a survey's, in which only sitting goes along with BMI, and a panel's."""

import random

SITTING = {"text": "How many hours a day do you sit?", "type": "number", "unit": "hours", "min": 0, "max": 24}
# Among this crowd's first fifteen, sitting looks dominant, and whether a fit sees just those is chance.
LENIENT = "\n[model]\ndominant_r2 = 0.9\n"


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


def do_task(member, task, rng):
    """A car's number is its mileage, and sets its price."""
    if task["kind"] == "propose_question":
        return member("POST", "/me/proposals", text="Is the paint metallic?", type="yes_no")
    if task["kind"] == "propose_example":
        number = round(rng.uniform(11, 30), 3)
        evidence = f"Sold for {9000 - 200 * number + rng.gauss(0, 200):.0f}"
        example = {"description": f"Car number {number}", "evidence": evidence, "source": "press"}
        return member("POST", "/me/examples", task=task["id"], **example)
    if task["kind"] == "vote":
        return member(
            "POST", "/me/answers", task=task["id"], value=float(task["example"]["evidence"].split()[-1])
        )
    assert set(task["example"]) == {"id", "description"}
    number = float(task["example"]["description"].split()[-1])
    value = number if task["question"]["id"] == "miles" else int(number * 1000) % 2
    return member("POST", "/me/answers", task=task["id"], value=value, source="description")
