"""A log of format 1 must fold to the same matrices in every later version. Never edit its lines."""

import json
import math
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args

import jsonschema
import pytest

from hunchwork.settings import Storage
from hunchwork.storage import open_replica
from hunchwork_shared.codec import event_schema
from hunchwork_shared.events import AnyEvent
from hunchwork_shared.matrix import current_matrix

LINES = Path(__file__).with_name("format-1.jsonl").read_text().splitlines()
DOCS = Path(__file__).parents[2] / "docs"
TYPES = {kind.__struct_config__.tag for kind in get_args(AnyEvent)}
# The embedded log as format 1 lays it out.
SQLITE = """
CREATE TABLE events (position INTEGER PRIMARY KEY, event TEXT NOT NULL);
CREATE TABLE log (identity TEXT NOT NULL);
INSERT INTO log VALUES ('golden');
PRAGMA user_version = 1;
"""


@pytest.fixture
async def studies(tmp_path):
    with closing(sqlite3.connect(tmp_path / "log.sqlite")) as connection, connection:
        connection.executescript(SQLITE)
        connection.executemany(
            "INSERT INTO events (event) VALUES (?)", [(each,) for each in (*LINES, bytes(9))]
        )
    async with open_replica(Storage(data=tmp_path)) as replica:
        return replica.studies


def matrix(study):
    (rows, columns, values), labels = current_matrix(study)
    examples = {each.row: name for name, each in study.participants.items()}
    if study.rules.kind == "panel":
        examples = {each.index: name for name, each in study.panel.rows.items()}
    cells = {}
    for row, column, value in zip(rows, columns, values.tolist(), strict=True):
        cell = cells.setdefault(examples[row], {}).setdefault(list(study.columns)[column], [])
        cell.append("skip" if math.isnan(value) else value)
    return labels, cells


def test_the_survey(studies):
    study = studies.get("bmi")
    assert matrix(study) == (
        {"p1": 25, "p2": 30.5},
        {
            "p1": {"cooking": [5], "dog": [1], "sleep": ["skip"], "commute": [2], "tea": [2]},
            "p2": {"cooking": [7], "dog": [1], "sleep": [4], "tea": [0.5], "run": [0]},
        },
    )
    assert {name: each.status for name, each in study.rulings.items()} == {
        "tea": "accepted",
        "bad": "rejected",
        "pet": "rejected",
        "run": "accepted",
    }
    assert (study.status, study.excluded, study.erased) == ("closed", {"p3"}, {"p4": True})
    assert sorted(each.actor for each in study.credentials.values() if each) == ["owner", "p1", "p2", "p3"]
    assert study.participants["p1"].report.fields == {"height_cm": 180, "weight_kg": 81}
    assert len(study.refused) == 2


def test_the_series(studies):
    assert matrix(studies.get("energy")) == ({"p5": 400}, {"p5": {"residents": [2]}})


def test_the_panel(studies):
    study = studies.get("cars")
    assert matrix(study) == (
        {"known": 9000, "t1": 5000},
        {"known": {"miles": [1000]}, "t1": {"miles": [50000]}, "mine": {"miles": [20000, 21000, "skip"]}},
    )
    assert (study.panel.ending, [each.id for each in study.panel.targets()]) == ("deadline", ["mine"])


def test_the_deployment(studies):
    assert (list(studies.deleted), len(studies.credentials), studies.undecodable) == (["gone"], 1, 0)


def test_the_log_holds_every_type_of_event():
    assert {json.loads(line)["type"] for line in LINES} == TYPES


def test_the_published_schema_is_current_and_fits_the_log():
    published = json.loads((DOCS / "events.schema.json").read_text())
    assert published == event_schema(), "run scripts/write_schema.py"
    validator = jsonschema.Draft202012Validator(published)
    assert all(validator.is_valid(json.loads(line)) for line in LINES)
    assert not validator.is_valid(json.loads(LINES[0]) | {"time_ms": "noon"})
