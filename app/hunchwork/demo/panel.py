"""A simulated panel that prices a used car, from real listings and with a few slips."""

import asyncio
import csv
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hunchwork.demo.caller import Caller, connect
from hunchwork.templates import template_text
from hunchwork_shared.examples import Example
from hunchwork_shared.study import Study
from hunchwork_shared.study_file import StudyFile, parse_study

MEMBERS = 12
PAUSE_S = 1.0
SLIP_CHANCE = 0.03

Car = dict[str, str]
_ANSWERS: dict[str, Callable[[Car], float]] = {
    "How many miles has it been driven?": lambda car: float(car["mileage"]),
    "How many cylinders does its engine have?": lambda car: float(car["cylinder"]),
    "Is it a convertible?": lambda car: car["body"] == "convertible",
    "Was it made by Cadillac or Saab?": lambda car: car["make"] in ("Cadillac", "Saab"),
    "Does it have cruise control?": lambda car: float(car["cruise"]),
    "Are the seats leather?": lambda car: float(car["leather"]),
    "Has the sound system been upgraded?": lambda car: float(car["sound"]),
}
_EXTRAS = {"cruise": "cruise control", "leather": "leather seats", "sound": "an upgraded sound system"}


def _cars() -> dict[str, Car]:
    """By description. The first is the target."""
    rows = csv.DictReader((Path(__file__).parent / "cars.csv").read_text("utf-8").splitlines())
    return {_description(car): car for car in rows}


def _description(car: Car) -> str:
    extras = ", ".join(name for column, name in _EXTRAS.items() if car[column] == "1") or "none"
    return (
        f"A 2005 {car['make']} {car['body']} with {car['cylinder']} cylinders, {car['doors']} doors and "
        f"{int(car['mileage']):,} miles. Extras: {extras}."
    )


def demo_study() -> StudyFile:
    study = parse_study(template_text("used-cars"))
    return replace(
        study,
        id="used-cars-demo",
        description=(
            "This is a demo. Apart from you the panel is simulated: it works from the Kelley Blue Book "
            "prices of 2005 General Motors cars, collected by Shonda Kuiper."
        ),
        consent="This is a demo, so feel free to make up your answers. They stay on this server.",
        moderation="auto",
        joining="open",
        # The make alone predicts most of the price, and a demo has no moderator to approve that question.
        model=replace(study.model, dominant_r2=1.0),
        targets=(Example(id="my_car", description=next(iter(_cars()))),),
        panel=replace(study.panel, examples=40, questions=len(_ANSWERS), task_minutes=2),
    )


class SimulatedPanel:
    def __init__(self, study: Study) -> None:
        self._cars, self._luck = _cars(), random.Random(0)
        # A demo that was kept goes on from where it stopped, so that nothing is proposed twice.
        known = {row.example.description for row in study.panel.rows.values()}
        known |= {column.question.text for column in study.columns.values()}
        self._examples = [each for each in self._cars if each not in known]
        self._questions = [each for each in _ANSWERS if each not in known]

    async def take_part(self, call: Caller) -> None:
        await call.join()
        while not (reply := await call("GET", "me/next"))["progress"]["ending"]:
            if task := reply["task"]:
                path, body = self._reply_to(task)
                await call("POST", path, {"task": task["id"], **body})
            await asyncio.sleep(self._luck.uniform(0, 2 * PAUSE_S))

    def _reply_to(self, task: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """They pass on what the listings do not tell, such as a visitor's example or question."""
        car = self._cars.get(task.get("example", {}).get("description"))
        match task["kind"]:
            case "propose_question" if self._questions:
                text = self._questions.pop(0)
                shape = (
                    {"type": "number", "min": 1, "max": 16} if text.startswith("How") else {"type": "yes_no"}
                )
                return "me/proposals", {"text": text, **shape}
            case "propose_example" if self._examples:
                description = self._examples.pop()
                evidence = f"Listed at {float(self._cars[description]['price']):,.0f} USD."
                return "me/examples", {
                    "description": description,
                    "evidence": evidence,
                    "source": "Kelley Blue Book",
                }
            case "vote" if car:
                return "me/answers", {"value": round(float(car["price"]))}
            case "answer" if car and task["question"]["text"] in _ANSWERS:
                if self._luck.random() < SLIP_CHANCE:
                    car = self._luck.choice(list(self._cars.values()))
                return "me/answers", {
                    "value": _ANSWERS[task["question"]["text"]](car),
                    "source": "description",
                }
        return "me/answers", {"value": None}


async def simulate_crowd(url: str, study: Study) -> None:
    panel = SimulatedPanel(study)
    async with connect(url, study.id) as http:
        await asyncio.gather(*(panel.take_part(Caller(http)) for _ in range(MEMBERS)))
