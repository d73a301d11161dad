"""A simulated crowd. It uses the HTTP API as anyone would, and gives real people's answers."""

import asyncio
import csv
import random
import tomllib
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hunchwork.demo.caller import Caller, connect
from hunchwork.templates import template_text
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Study
from hunchwork_shared.study_file import StudyFile, parse_study

FOLDER = Path(__file__).parent
SEED_QUESTIONS = 2
# The first people come at once, so that there is a model to look at. The rest trickle in.
EARLY_PEOPLE = 200
PAUSE_S = 0.25
PEOPLE_PER_PROPOSAL = 3
# Each newcomer also brings an earlier participant back for the questions proposed since.
RETURNS_AFTER = 60


def demo_questions() -> tuple[Question, ...]:
    """Each has the id of its column in `demo_rows`."""
    listed = tomllib.loads((FOLDER / "questions.toml").read_text("utf-8"))["questions"]
    return msgspec.convert(listed, tuple[Question, ...])


def demo_rows() -> list[dict[str, str]]:
    return list(csv.DictReader((FOLDER / "nhefs.csv").read_text("utf-8").splitlines()))


def demo_study() -> StudyFile:
    return replace(
        parse_study(template_text("bmi")),
        id="bmi-demo",
        description=(
            "This is a demo. Apart from you the crowd is simulated: it replays answers that smokers gave "
            "in the 1970s to the US National Health and Nutrition Examination Survey (NHEFS extract)."
        ),
        consent="This is a demo, so feel free to make up your answers. They stay on this server.",
        moderation="auto",
        questions=demo_questions()[:SEED_QUESTIONS],
    )


class SimulatedParticipant:
    def __init__(self, call: Caller, row: dict[str, str]) -> None:
        self._call, self._row = call, row

    async def join(self) -> None:
        await self._call.join()
        fields = {name: float(self._row[name]) for name in ("height_cm", "weight_kg")}
        await self._call("PUT", "me/outcome", {"fields": fields})

    async def propose(self, question: Question) -> bool:
        """False if they have no answer of their own to give."""
        if answer := self._row[question.id]:
            await self._call(
                "POST", "me/proposals", {**msgspec.to_builtins(question), "answer": float(answer)}
            )
        return bool(answer)

    async def answer_all(self, column_by_text: dict[str, str]) -> None:
        """They skip what the survey did not ask, such as a visitor's question: nothing is made up."""
        task = (await self._call("GET", "me/next"))["task"]
        while task:
            answer = self._row.get(column_by_text.get(task["question"]["text"], ""))
            reply = {"task": task["id"], "value": float(answer) if answer else None}
            task = (await self._call("POST", "me/answers", reply) or {}).get("next")


async def simulate_crowd(url: str, study: Study) -> None:
    rows, questions = demo_rows(), demo_questions()
    column_by_text = {question.text: question.id for question in questions}
    # A demo that was kept goes on from where it stopped, so that nobody is replayed twice.
    del rows[: sum(each.simulated for each in study.participants.values())]
    proposed = {column.question.text for column in study.columns.values()}
    hunches = [each for each in questions[SEED_QUESTIONS:] if each.text not in proposed]
    random.Random(0).shuffle(hunches)
    crowd: list[SimulatedParticipant] = []
    async with connect(url, study.id) as http:
        for arrival, row in enumerate(rows):
            person = SimulatedParticipant(Caller(http), row)
            crowd.append(person)
            await person.join()
            if hunches and arrival % PEOPLE_PER_PROPOSAL == 0 and await person.propose(hunches[-1]):
                hunches.pop()
            await person.answer_all(column_by_text)
            if arrival >= RETURNS_AFTER:
                await crowd[arrival - RETURNS_AFTER].answer_all(column_by_text)
            if arrival >= EARLY_PEOPLE:
                await asyncio.sleep(PAUSE_S)
