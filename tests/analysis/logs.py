"""Simulated studies with something of everything, and ways to put them into a log."""

import asyncio
import random

from click.testing import CliRunner
from msgspec.structs import replace

from hunchwork.cli import main
from hunchwork.storage import open_log
from hunchwork_modeler.service import MODELER
from hunchwork_shared import events
from hunchwork_shared.authors import Author
from hunchwork_shared.codec import decode, encode
from hunchwork_shared.examples import Example
from hunchwork_shared.logs import partition_of
from hunchwork_shared.questions import Question
from tests.panel.builders import PanelHistory
from tests.studies.builders import OWNER, STUDY, History, author

START_MS = 1_800_000_000_123
FORMULA = '=HYPERLINK("x");+1 cups?'
SETTINGS = '\n[model]\nname = "linear"\n'
SURVEY = STUDY + SETTINGS + '\n[recruitment]\ncompletion_code = "SECRET-code"\n'
MODERATOR = author("moderator:SECRET name")


def publish(history):
    history.add(*MODELER.step(history.study, 0)().decisions)


def stamped(history):
    """The events, a minute apart."""
    return [
        replace(decode(encode(each)), time_ms=START_MS + 60_000 * at)
        for at, each in enumerate(history.events)
    ]


def survey():
    """Cooking predicts BMI. Whatever must stay private holds the word SECRET."""
    history, rng = History(SURVEY.replace("moderation =", "agents = true\nmoderation =")), random.Random(0)
    history.add(OWNER.holds_token("owner-token"), OWNER.serves_file("SECRET", {}))
    for number in range(40):
        cooking = rng.randint(0, 7)
        answers = {"cooking": cooking, "dog": rng.choice([0, 1, None]), "sleep": rng.randint(1, 5)}
        answers |= {"commute": rng.randint(1, 3)} if number % 2 else {}
        person = history.join(f"p{number}x", round(32 - cooking + rng.gauss(0, 2), 1), **answers)
        history.add(person.holds_token(f"token-{number}"))
        if number == 22:
            publish(history)
    _proposals(history)
    first, robot = author("p0x"), author("robot")
    history.add(
        first.gives_contact("email", 0, "SECRET sealed", "SECRET lookup"),
        events.ChatStateSaved(**first.envelope("chat:p0x.1"), transport="web", turn=1, sealed="SECRET"),
        *(robot.joins("api", 0, agent="some-model"), robot.reports(0, 30), robot.replies("cooking", 0, 7)),
        OWNER.excludes(0, ("p5x",), True),
        # Refused, counted, and sent again, all under one id.
        *(first.replies("cooking", 1, value) for value in (99, 3, 3)),
    )
    publish(history)
    return history


def _proposals(history):
    def proposed(name, question, answer):
        history.add(author(name).proposes(question, answer))
        return question

    tea = proposed("p1x", Question(id="tea", text="Tea, SECRET?", type="number", unit="@cups"), -2.5)
    history.add(MODERATOR.accepts("review", replace(tea, text=FORMULA)), author("p2x").replies("tea", 0, 4))
    proposed("p2x", Question(id="bad", text="SECRET?", type="choice", options=("SECRET", "b")), 1)
    history.add(MODERATOR.rejects("review", "bad", (events.Reason("moderator", "SECRET reason"),)))
    proposed("p3x", Question(id="held", text="SECRET too?", type="number", unit="SECRET"), 1)
    history.add(author("moderation").holds("held", (events.Reason("topic", "It says SECRET."),)))
    proposed("p4x", Question(id="again", text="SECRET tea?", type="number", unit="@cups"), 6)
    history.add(MODERATOR.merges("again", "tea"))
    gone = proposed("p6x", Question(id="in", text="Do you stay in?", type="yes_no"), 1)
    history.add(
        MODERATOR.accepts("review", gone), OWNER.defines_question(1, replace(gone, retired=True), "crowd")
    )


def panel():
    """The first example and the first question that are proposed are rejected."""
    history, rng = PanelHistory(8, "examples = 10\nquestions = 2" + SETTINGS), random.Random(0)
    unlucky = {"propose_example", "propose_question"}

    def behave(task):
        member = history.author(task.participant)
        if task.kind in unlucky:
            unlucky.remove(task.kind)
            example = Example(id=task.id, description="SECRET", evidence="SECRET", source="SECRET")
            question = Question(id=task.id, text="SECRET?", type="yes_no")
            is_example = task.kind == "propose_example"
            history.add(member.proposes_example(example) if is_example else member.proposes(question, None))
            history.add(Author("cars", "moderator:SECRET", 0).rejects("review", task.id, ()))
        elif task.kind == "answer":
            value = history.panel.rows[task.example].index * 10 + rng.randint(0, 9)
            source = "memory" if task.participant < "p3" else "measured"
            history.add(member.does_task(task.id, 0, None if rng.random() < 0.1 else value, source))
        else:
            history.do_honestly(task)

    history.run(behave)
    history.add(history.author("owner").excludes(0, ("p7",), True))
    publish(history)
    return history


def write_lines(path, log):
    path.write_bytes(b"".join((each if isinstance(each, bytes) else encode(each)) + b"\n" for each in log))
    return path


def append(storage, log):
    async def appending():
        async with open_log(storage) as opened:
            await opened.append(partition_of(log[0].study, opened), [encode(each) for each in log])

    asyncio.run(appending())


def options_for(storage):
    return ("--kafka", storage.kafka, "--topic", storage.topic) if storage.kafka else ("--data", storage.data)


def run(*arguments, exit_code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output
