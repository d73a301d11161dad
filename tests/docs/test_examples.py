"""Each page's examples are run in order, against the real commands. So is any that is added."""

import csv
import json
import re
import shlex
import sqlite3
from contextlib import closing

import mcp
import numpy as np
import pytest

from hunchwork import Client
from hunchwork_shared.events import AnswerGiven
from hunchwork_shared.study_file import parse_study
from tests.agents.model_server import model_server
from tests.chat.bot_api import TOKEN, running_bot_api
from tests.docs.manual import PAGES, blocks
from tests.docs.reader import NOT_RUN, Reader
from tests.end_to_end.deployment import eventually
from tests.infra.ports import LOOPBACK, free_port
from tests.panel.builders import PANEL

WALKED = set()


def walks(page):
    """Gives a test the page's `examples`, all of which it must have the reader follow."""
    WALKED.add(page)
    return pytest.mark.parametrize("examples", [blocks(page)], ids=[page])


@pytest.fixture
def reader(tmp_path, examples):
    """They have a table of their own, and the codebook that the manual shows for it."""
    reader, rng = Reader(tmp_path), np.random.default_rng(0)
    with (tmp_path / "people.csv").open("w", newline="") as file:
        people = [(round(18 + age / 6 + rng.normal(), 1), age, age % 7 + 1, age % 2) for age in range(20, 60)]
        csv.writer(file).writerows([("bmi", "age", "q1", "home"), *people])
    reader.save(each for each in blocks("analysis.md") if each.title == "questions.csv")
    yield reader
    reader.press_ctrl_c()
    assert reader.followed == examples


@pytest.fixture
def investigator(reader):
    """A reader who has a study with forty people in it."""
    reader.run("hunchwork init")
    reader.run("hunchwork import people.csv --study study.toml --codebook questions.csv")
    return reader


@pytest.fixture
def on_kafka(kafka, redis_url):
    return {"localhost:9092": kafka, "localhost:6379": redis_url.removeprefix("redis://")}


def test_every_page_with_an_example_is_walked():
    assert {page for page in PAGES if blocks(page)} == WALKED


def test_every_exception_is_still_needed():
    shown = "".join(each.text for page in PAGES for each in blocks(page))
    assert [each for each in NOT_RUN if each not in shown] == []


@walks("README.md")
def test_a_newcomer(reader, examples):
    rng = np.random.default_rng(0)
    reader.names = {"X": (X := rng.normal(size=(60, 3))), "y": X[:, 0] + rng.normal(size=60) / 2}
    reader.follow(examples)
    demo, _, served, fitted, estimated = reader.printed
    assert "/s/" in demo
    assert "Owner login" in served
    assert fitted.startswith("Signal")
    assert estimated.startswith("signal\n")


@walks("studies.md")
def test_an_investigator(reader, examples):
    reader.follow(examples)
    assert "What predicts body mass index?" in (reader.folder / "bmi-report.html").read_text("utf-8")
    eventually(lambda: reader.api("/bmi/model")["examples"] == 40)
    assert len(re.findall(r"/s/used-cars\?invitation=", reader.printed[-1])) == 7


@walks("analysis.md")
def test_an_analyst(investigator, examples):
    investigator.run("hunchwork serve")
    eventually(lambda: investigator.api("/bmi/model")["examples"] == 40)
    investigator.follow(examples)
    assert investigator.names["model"].verdict_ == "signal"
    assert investigator.names["study"].X.shape[0] == 40
    assert any(re.search(r"[1-9] matching", each) for each in investigator.printed)
    assert investigator.printed[-1].startswith("Signal")


@walks("operations.md")
def test_an_operator(investigator, examples, on_kafka):
    investigator.addresses |= on_kafka
    investigator.follow(examples)
    assert any("https://study.example.org/s/bmi/owner/login?token=" in each for each in investigator.printed)
    assert "HUNCHWORK_KAFKA" in investigator.variables
    eventually(lambda: investigator.api("/bmi/model")["examples"] == 40)
    assert json.loads(investigator.output_of("hunchwork replay restored --json"))["result"]["examples"] == 40


@walks("chat-and-agents.md")
async def test_an_integrator(reader, examples):
    reader.run("hunchwork init")
    # Everyone is asked every cell, so the agent is sure to get work.
    every_cell = PANEL.replace("task_minutes = 1", "examples = 10\nquestions = 1\nanswers_per_cell = 5")
    (reader.folder / "cars.toml").write_text(every_cell)
    known = "".join(f"Car number {number},{1000 * number}\n" for number in range(1, 11))
    (reader.folder / "known.csv").write_text(f"description,price\n{known}")
    reader.run("hunchwork import known.csv --study cars.toml")
    *others, reader.variables["INVITATION"] = reader.output_of(
        f"hunchwork invite {parse_study(PANEL).id} --count 5 --url {reader.url}"
    ).split()

    with running_bot_api() as telegram, model_server(lambda *_: {"value": None}) as endpoint:
        reader.variables["HUNCHWORK_TELEGRAM_API"] = telegram.url
        # Nobody has asked for a reminder, so no mail server is needed.
        reader.addresses |= {
            "localhost:8080": endpoint.removeprefix("http://"),
            "mail.example.org:587": f"{LOOPBACK}:{free_port()}",
        }
        by_telegram, by_email, by_client, joining, *rest = examples
        assert TOKEN in by_telegram.text
        reader.follow([by_telegram])
        telegram.type(1, "/start bmi")
        eventually(lambda: telegram.sent[1])

        reader.follow([by_email, by_client, joining])
        assert reader.printed[-2] == "too_little_data\n"
        reader.variables["TOKEN"] = json.loads(reader.printed[-1])["token"]
        for link in others:
            with Client(link) as person:
                person.join(consent=True)
        reader.follow(rest)

    assert json.loads(reader.printed[-2])["next"]["question"]["id"] == "enjoys_exercise"
    assert reader.printed[-1].endswith("5 calls: 5 passed.\n")
    settings = reader.names["mcp"]
    arguments = [reader.variables.get(each, each) for each in settings["args"]]
    server = mcp.StdioServerParameters(command=settings["command"], args=arguments, env=reader.variables)
    async with mcp.Client(server) as assistant:
        assert json.loads((await assistant.call_tool("read_study", {})).content[0].text)["kind"] == "panel"


@walks("architecture.md")
def test_a_reader_of_the_log(investigator, examples):
    """tests/chat/test_own_transport.py holds a conversation over the example's transport."""
    investigator.follow(examples)
    assert investigator.names["JsonLines"].name == "lines"
    (command,) = (line for each in examples for line in each.commands if line.startswith("sqlite3"))
    *_, path, query = shlex.split(command)
    with closing(sqlite3.connect(investigator.folder / path)) as log:
        types = [json.loads(event)["type"] for (event,) in log.execute(query)]
    assert types.count("participant_joined") == 40


@walks("CONTRIBUTING.md")
def test_a_contributor(reader, examples, kafka, redis_url):
    reader.variables |= {"HUNCHWORK_KAFKA": kafka, "HUNCHWORK_REDIS": redis_url}
    reader.follow(examples)
    reader.run("hunchwork export -o from-kafka.jsonl")
    assert "study_defined" in (reader.folder / "from-kafka.jsonl").read_text("utf-8")


@walks("reference.md")
def test_the_event_that_is_shown(reader, examples):
    reader.follow(examples)
    assert isinstance(reader.names["event"], AnswerGiven)


@walks("benchmarks.md")
def test_the_benchmarks_page_has_nothing_else_to_run(reader, examples):
    reader.follow(examples)
    assert reader.printed == []
