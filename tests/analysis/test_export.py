import csv
import json
import math
import re
import stat
import sys
from collections import Counter
from pathlib import Path
from typing import get_args

import openpyxl
import pyarrow.parquet
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import hunchwork
from hunchwork_ingest.service import INGEST
from hunchwork_shared.events import AnyEvent
from hunchwork_shared.exports import spreadsheets
from hunchwork_shared.exports.frames import SPSS_SKIPPED
from hunchwork_shared.exports.shareable import DAY_MS
from hunchwork_shared.questions import Question
from hunchwork_shared.tables.wide import read_wide
from tests.analysis.logs import FORMULA, SURVEY, run
from tests.panel.builders import PANEL
from tests.studies.builders import OWNER, History, author

GOLDEN = Path(__file__).parents[1] / "golden" / "format-1.jsonl"
FORMATS = ("csv", "xlsx", "parquet", "sav", "dta")


def read(path):
    """Rows as another program reads them, with "skip" for a skip and None for a blank."""
    if path.suffix == ".csv":
        rows, skip = csv.DictReader(path.read_text("utf-8").splitlines()), "NA"
    elif path.suffix == ".xlsx":
        header, *values = openpyxl.load_workbook(path).active.values
        rows, skip = [dict(zip(header, each, strict=True)) for each in values], "NA"
    elif path.suffix == ".parquet":
        rows, skip = pyarrow.parquet.read_table(path).to_pylist(), math.nan
    else:
        reader, skip = (
            (pyreadstat.read_sav, SPSS_SKIPPED) if path.suffix == ".sav" else (pyreadstat.read_dta, "a")
        )
        rows = reader(path, user_missing=True)[0].to_dict("records")

    def plain(cell):
        if str(cell) == str(skip):
            return "skip"
        return None if str(cell) in ("", "nan", "None") else cell

    return [{name: plain(cell) for name, cell in row.items()} for row in rows]


def exported(source, suffix, *options):
    path = source.with_name(f"out{''.join(options)}.{suffix}")
    said = run("export", source, "-o", path, *options)
    return path, Path(re.search(r"The codebook is (.+)\.", said)[1])


def tally(values):
    kinds = Counter("skip" if each == "skip" else "answer" for each in values if each is not None)
    return kinds["answer"], kinds["skip"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_counts_agree_with_the_ingest_service(history, log_file, suffix):
    counts, source = INGEST.owed(history.study, 0).snapshot, log_file(history)
    expected = [
        (counts.outcome.answers, 0),
        *((each.answers, each.skips) for each in counts.questions.values()),
    ]
    long, codebook = map(read, exported(source, suffix, "--long"))
    entries = [each for each in codebook if each["origin"]]
    assert [(int(each["answers"]), int(each["skips"] or 0)) for each in entries] == expected
    names = [each["column"] for each in entries]
    assert [tally(row["value"] for row in long if row["question"] == name) for name in names] == expected
    assert sum(skips for _, skips in expected) > 0
    assert not history.study.excluded & {row["participant"] for row in long}

    wide = read(exported(source, suffix)[0])
    in_wide = {(next(iter(row.values())), name): row[name] for row in wide for name in names}
    assert {cell for cell, value in in_wide.items() if value is not None} == {
        (row["example"], row["question"]) for row in long
    }
    if history.study.rules.kind == "survey":
        assert all(in_wide[row["example"], row["question"]] == row["value"] for row in long)


def test_a_panels_long_table_says_who_gave_each_answer(panel, log_file):
    long = read(exported(log_file(panel), "parquet", "--long")[0])
    value = panel.study.ledger.value
    assert {tuple(row.values()) for row in long if row["source"] and row["value"] != "skip"} == {
        (task.participant, task.example, task.question, value(task.entry), task.source)
        for task in panel.tasks("answer")
    }


def test_spss_and_stata_get_labels_and_legal_names(survey, log_file):
    for suffix, reader in [("sav", pyreadstat.read_sav), ("dta", pyreadstat.read_dta)]:
        about = reader(exported(log_file(survey), suffix)[0])[1]
        assert about.column_names_to_labels["qin"] == "Do you stay in?"
        assert about.variable_value_labels["commute"] == {1: "Walk", 2: "Bus", 3: "Car"}


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_empty_study_with_clashing_names_is_exported(log_file, suffix):
    history = History()
    for name in ("bmi", "Bmi", "source", "a-b", "a_b", "1" * 32, "1" * 31 + "2"):
        history.add(OWNER.defines_question(0, Question(id=name, text="é" * 500, type="yes_no"), "browser"))
    for options in ((), ("--long",)):
        table, codebook = map(read, exported(log_file(history), suffix, *options))
        names = [each["column"].lower() for each in codebook]
        assert (table, len(set(names))) == ([], len(names))


def test_the_shareable_log_holds_nothing_private_and_gives_the_same_results(history, log_file):
    source = log_file(history)
    shared, codebook = exported(source, "jsonl")
    assert "SECRET" in source.read_text()
    assert not re.search("SECRET|digest", shared.read_text() + codebook.read_text())
    assert {int(time) % DAY_MS for time in re.findall(r"\b1[78]\d{11}\b", shared.read_text())} == {0}
    assert hunchwork.replay(shared).long().equals(hunchwork.replay(source).long())
    assert {check.finding for check in hunchwork.verify(shared)} == {"matching"}


def test_every_type_of_event_is_either_shared_or_known_to_be_private(tmp_path):
    shared = set()
    for study in ("bmi", "energy", "cars"):
        run("export", GOLDEN, "--study", study, "-o", path := tmp_path / f"{study}.jsonl")
        shared |= {json.loads(line)["type"] for line in path.read_text().splitlines()}
        assert hunchwork.replay(path).long().equals(hunchwork.replay(GOLDEN, study=study).long())
    assert {kind.__struct_config__.tag for kind in get_args(AnyEvent)} - shared == {
        *("credential_issued", "credential_revoked", "contact_given", "chat_state_saved", "preferences_set"),
        *("reminder_claimed", "study_file_served", "study_deleted", "erasure_completed"),
        *("restore_started", "restore_finished"),
    }


def test_an_erased_participant_is_in_no_export(history, log_file):
    gone = "p0x" if history.id == "bmi" else "p7"
    source = log_file(history, author("owner", history.id).erases(gone))
    for suffix, *options in [("jsonl",), ("csv",), ("csv", "--long")]:
        assert not re.search(rf"\b{gone}\b", exported(source, suffix, *options)[0].read_text())
    assert "differing" not in {check.finding for check in hunchwork.verify(source.with_name("out.jsonl"))}
    run("export", source, "--backup")
    backup = map(json.loads, Path(f"{history.id}-backup.jsonl").read_text().splitlines())
    assert [each["type"] for each in backup if gone in (each["actor"], each.get("participant"))] == [
        "participant_erased"
    ]


def test_a_backup_is_complete_and_private(survey, panel, log_file):
    run("export", log_file(survey, *panel.events), "--study", "bmi", "--backup")
    backup = Path("bmi-backup.jsonl")
    assert backup.read_bytes() == log_file(survey).read_bytes()
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


def test_no_text_becomes_a_formula(survey, log_file):
    markup = replace(survey.study.columns["dog"].question, text="<r><t>&</r>")
    source = log_file(survey, OWNER.defines_question(1, markup, "browser", reworded=True))
    cells = [cell for row in openpyxl.load_workbook(exported(source, "xlsx")[1]).active for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {FORMULA, "<r><t>&</r> "} <= {cell.value for cell in cells}
    table, codebook = map(read, exported(source, "csv"))
    (tea,) = [each for each in codebook if each["column"] == "tea"]
    assert (tea["text"], tea["unit"], table[1]["tea"]) == ("""'=HYPERLINK("x");'+1 cups?""", "'@cups", "-2.5")


@given(st.text(st.sampled_from("=+-@;\"\t\r\n\x00 a'"), max_size=8))
def test_no_part_of_a_defused_text_starts_a_formula(text):
    assert not [part for part in spreadsheets.defused(text).split(";") if re.match(r'[\s"]*[=+\-@]', part)]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_our_own_reader_gets_the_questions_back(survey, log_file, suffix):
    path, codebook = exported(log_file(survey), suffix)
    table = read_wide(path, "BMI", codebook)
    asked = [each.question for each in survey.study.open_columns()]
    assert table.questions == [replace(each, scale=5) if each.type == "likert" else each for each in asked]
    assert table.set_aside == []


@pytest.mark.parametrize("options", [(), ("--long",)])
def test_fit_reads_an_export(history, log_file, options):
    path, codebook = exported(log_file(history), "csv", *options)
    arguments = ("--outcome", history.study.rules.outcome.name, "--codebook", codebook, "--model", "linear")
    fitted, live = (
        json.loads(run("fit", path, *arguments, "--json", *options)),
        hunchwork.replay("log.jsonl").result,
    )
    assert (fitted["examples"], fitted["set_aside"]) == (live.examples, [])
    assert {each["name"]: each["answers"] for each in fitted["questions"]} == {
        each.name: each.answers for each in live.questions
    }


def test_import_reads_an_export(history, log_file):
    path, codebook = exported(log_file(history), "xlsx")
    Path("study.toml").write_text(SURVEY if history.id == "bmi" else PANEL)
    run("import", path, "--codebook", codebook, "--study", "study.toml", "--sheet", "Sheet1")
    before, after = (hunchwork.replay(each) for each in ("log.jsonl", "hunchwork-data"))
    assert after.questions == before.questions
    assert str(after.X[after.y > 0].tolist()) == str(before.X[before.y > 0].tolist())


def test_nothing_is_overwritten_or_left_half_written(survey, log_file, monkeypatch):
    source = log_file(survey)
    Path("bmi.codebook.csv").write_text("mine")
    assert "already exists" in run("export", source, "--format", "csv", exit_code=1)
    assert "already exists" in run("export", source, "--backup", "-o", source, exit_code=1)
    assert "Cannot write" in run("export", source, "-o", "nowhere/out.csv", exit_code=1)
    assert "A backup is the log" in run("export", source, "--backup", "-o", "out.csv", exit_code=1)
    monkeypatch.setattr(spreadsheets, "XLSX_ROWS", 10)
    assert "Choose CSV" in run("export", source, "--format", "xlsx", exit_code=1)
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    assert "pip install '.[stats]'" in run("export", source, "--format", "sav", exit_code=1)
    assert sorted(each.name for each in Path().iterdir()) == ["bmi.codebook.csv", "log.jsonl"]
    assert Path("bmi.codebook.csv").read_text() == "mine"


def test_a_panels_wide_table_names_the_agents_behind_each_row(panel, log_file):
    path = log_file(panel)
    path.write_bytes(re.sub(rb'("id":"join:p1".*"agent":)null', rb'\1"some-model"', path.read_bytes()))
    tasks = panel.study.panel.tasks.values()
    touched = {each.example for each in tasks if each.participant == "p1" and each.status == "done"}
    marks = {row["example"]: row["agent"] for row in read(exported(path, "csv")[0])}
    assert marks == {name: "some-model" if name in touched else None for name in marks}
    assert set(marks.values()) == {"some-model", None}
