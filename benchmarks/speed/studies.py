"""The simulated studies that are timed, written straight into a log."""

import itertools
import random
from dataclasses import dataclass

from hunchwork.settings import Storage
from hunchwork.studies import define_studies
from hunchwork_shared.authors import Author, digest, now_ms
from hunchwork_shared.events import OWNER, TaskAssigned
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from hunchwork_shared.study_file import parse_study
from tests.studies.looking import with_replica

STUDY_ID = "bench"
DAY_MS = 86_400_000
TYPES = ("likert", "yes_no", "likert", "number")
# Only these first questions have anything to do with the outcome.
TELLING = 12


def token_of(number):
    """The credential of a built study's participant."""
    return f"simulated-{number}"


def participant_of(number):
    return "p" + digest(token_of(number))[:16]


def value_for(question, rng):
    """An answer that the question with this number takes."""
    return rng.randint(0, 1) if TYPES[question % len(TYPES)] == "yes_no" else rng.randint(1, 5)


def _questions(count):
    return "".join(
        f'[[questions]]\nid = "q{n}"\ntext = "How true is statement {n}?"\ntype = "{TYPES[n % len(TYPES)]}"\n'
        for n in range(count)
    )


def _outcome(answers, rng):
    effects = [value - 2.4 for question, value in answers.items() if question < TELLING]
    return round(40 + sum(effects) + rng.gauss(0, 3), 1)


def _joins(person, number):
    return [person.joins("api", 0, simulated=True), person.holds_token(token_of(number))]


@dataclass(frozen=True)
class Survey:
    people: int
    questions: int
    answers_each: int
    id: str = STUDY_ID
    # The last questions come from the crowd, so that the board and the queue have something to show.
    proposed = 5

    @property
    def text(self):
        head = f'id = "{self.id}"\nkind = "survey"\ntitle = "Bench"\n[outcome]\nname = "Score"\n'
        return head + _questions(self.questions - self.proposed)

    def events(self, rng):
        started_ms = now_ms() - 30 * DAY_MS
        for number in range(self.people):
            person = Author(self.id, participant_of(number), started_ms + number * 29 * DAY_MS // self.people)
            asked = rng.sample(range(self.questions), self.answers_each)
            answers = {question: value_for(question, rng) for question in asked}
            yield from _joins(person, number)
            yield person.reports(0, _outcome(answers, rng))
            if number == 0:
                yield from self._proposals(person, answers, rng)
            yield from (
                person.replies(f"q{question}", 0, float(value)) for question, value in answers.items()
            )

    def _proposals(self, person, answers, rng):
        for n in range(self.questions - self.proposed, self.questions):
            question = Question(id=f"q{n}", text=f"How true is hunch {n}?", type=TYPES[n % len(TYPES)])
            yield person.proposes(question, float(answers.pop(n, value_for(n, rng))))
            yield Author(self.id, OWNER, person.time_ms).accepts("review", question)


@dataclass(frozen=True)
class Panel:
    """Most of its cells have their three answers. The rest are the work that is left."""

    examples: int
    questions: int
    people: int
    id: str = STUDY_ID
    answers_per_cell = 3
    filled = 0.8

    @property
    def text(self):
        head = f'id = "{self.id}"\nkind = "panel"\ntitle = "Bench"\n[outcome]\nname = "Score"\n'
        target = '[[targets]]\nid = "mine"\ndescription = "The case to predict"\n'
        size = f"[panel]\nexamples = {self.examples}\nquestions = {self.questions}\n"
        return head + target + size + _questions(self.questions)

    def events(self, rng):
        members = [Author(self.id, participant_of(n), now_ms() - DAY_MS) for n in range(self.people)]
        for number, member in enumerate(members):
            yield from _joins(member, number)
        owner, turns = Author(self.id, OWNER, members[0].time_ms), itertools.cycle(members)
        for number in range(self.examples):
            example = Example(id=f"e{number}", description=f"Case number {number}")
            truth = {question: value_for(question, rng) for question in range(self.questions)}
            yield owner.defines_example(0, example, _outcome(truth, rng), {})
            for question, value in truth.items():
                for _ in range(self.answers_per_cell if rng.random() < self.filled else 0):
                    given = value if rng.random() < 0.85 else value_for(question, rng)
                    yield from self._task(next(turns), example.id, f"q{question}", given)

    def _task(self, member, example, question, value):
        task = "t" + digest(f"{member.actor}/{example}/{question}")[:15]
        yield TaskAssigned(
            **Author(self.id, "scheduler", member.time_ms).envelope(f"assignment:{task}"),
            task=task,
            kind="answer",
            participant=member.actor,
            example=example,
            question=question,
            expires_ms=member.time_ms + DAY_MS,
            cap=self.examples * self.questions,
            small_group=False,
        )
        yield member.does_task(task, 0, float(value), "description")


SMALL = Survey(people=64, questions=57, answers_each=20)
LARGE = Survey(people=100_000, questions=200, answers_each=20)
PANEL = Panel(examples=500, questions=40, people=30)
STUDIES = {"small": SMALL, "large": LARGE, "panel": PANEL}


def build(storage: Storage, *studies):
    async def fill(replica):
        await define_studies(replica, [parse_study(study.text) for study in studies])
        for study in studies:
            events = study.events(random.Random(0))
            while batch := list(itertools.islice(events, 5_000)):
                await replica.append(batch)

    with_replica(storage, fill)
