import random
import re
import secrets
import sqlite3
import subprocess
from contextlib import closing

import pytest

import hunchwork
from hunchwork_shared.authors import digest
from hunchwork_shared.codec import encode
from tests.analysis.logs import run
from tests.end_to_end.deployment import HUNCHWORK, eventually
from tests.studies.builders import STUDY

CODEBOOK = "column,type,text\nwalks,likert,I walk a lot.\nplate,yes_no,Do you clear your plate?\n"
IMPORT = ("import", "people.csv", "--codebook", "codebook.csv", "--study", "study.toml")


def write_table(folder, rows=150, seed=0):
    """Simulated and dirty: walking predicts BMI, and one bad answer makes `plate` seem to."""
    rng, lines = random.Random(seed), ["bmi,walks,plate,cooking", "0,3,1,2", "70,,11,2", "25,9,0,200000"]
    for _ in range(rows - 3):
        walks = rng.randint(1, 7)
        lines.append(f"{32 - walks + rng.gauss(0, 3):.1f},{walks},{rng.randint(0, 1)},{rng.randint(0, 7)}")
    (folder / "people.csv").write_text("\n".join(lines))
    (folder / "codebook.csv").write_text(CODEBOOK)
    (folder / "study.toml").write_text(STUDY)


def test_a_dirty_table_joins_a_running_study_and_is_ranked(deployment):
    write_table(deployment.start(STUDY).folder)
    report = deployment.command(*IMPORT).stdout
    assert "150 new rows" in report
    set_aside = re.findall(r"line (\d+), '(\w+)'", report)
    assert sorted(set_aside) == [("2", "bmi"), ("3", "plate"), ("4", "cooking"), ("4", "walks")]

    eventually(lambda: deployment.model()["examples"] == 149)
    ranked = re.findall(r'data-question="(\w+)"', deployment.http.get(f"{deployment.page}/results").text)
    assert ranked[0] == "walks"
    counts = eventually(lambda: (c := deployment.owner("GET", "/owner/counts"))["participants"] == 150 and c)
    assert len(counts["questions"]["walks"]["levels"]) == 7
    assert (counts["answers"], counts["questions"]["plate"]["refused"]) == (446, 1)


def stored(deployment, statement="SELECT json_remove(event, '$.time_ms') FROM events"):
    with closing(sqlite3.connect(deployment.folder / "data" / "log.sqlite")) as connection, connection:
        return connection.execute(statement).fetchall()


def test_an_import_that_is_repeated_or_resumed_adds_nobody_twice(embedded):
    write_table(embedded.folder)
    embedded.command(*IMPORT)
    whole = stored(embedded)
    assert "0 new rows" in embedded.command(*IMPORT).stdout
    assert stored(embedded) == whole
    stored(embedded, "DELETE FROM events WHERE position > 303")
    embedded.command(*IMPORT)
    assert stored(embedded) == whole


def test_another_table_is_added_only_when_asked(embedded):
    write_table(embedded.folder)
    embedded.command(*IMPORT)
    write_table(embedded.folder, rows=160)
    assert "10 new rows" in embedded.command(*IMPORT).stdout
    write_table(embedded.folder, seed=1)
    assert "would count twice" in embedded.command(*IMPORT).stderr
    assert "new rows" in embedded.command(*IMPORT, "--add").stdout


@pytest.mark.parametrize("table", ["weight,walks\n70,3\n", ""])
def test_a_bad_table_imports_nothing(embedded, table):
    write_table(embedded.folder)
    (embedded.folder / "people.csv").write_text(table)
    refused = embedded.command(*IMPORT)
    assert (refused.returncode, refused.stderr.startswith("Error: people.csv"), stored(embedded)) == (
        1,
        True,
        [],
    )


def test_editing_an_erased_persons_row_does_not_bring_them_back(embedded):
    write_table(embedded.folder)
    embedded.command(*IMPORT)
    ((first,), *_) = stored(
        embedded, "SELECT json_extract(event, '$.actor') FROM events WHERE event LIKE '%_joined%'"
    )
    embedded.start(STUDY).owner("DELETE", f"/owner/participants/{first}")
    table = embedded.folder / "people.csv"
    assert "0 new rows" in embedded.command(*IMPORT).stdout
    table.write_text(table.read_text().replace("0,3,1,2", "0,3,1,3", 1))
    assert "return after erasure" in embedded.command(*IMPORT).stderr


OLD_SECRET, NEW_SECRET = "a" * 32, "b" * 32
# What anyone could work out from a guess at the one row of `short_table`.
GUESSED_ID = "pi" + digest(encode(["bmi", 0, [("", 25.0), ("dog", 1.0)]]))[:16]


@pytest.fixture
def short_table(tmp_path, monkeypatch):
    """The command that imports it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "people.csv").write_text("bmi,dog\n25,1\n")
    (tmp_path / "study.toml").write_text(STUDY)
    return ("import", "people.csv", "--study", "study.toml")


def test_an_id_cannot_be_worked_out_from_the_row(short_table):
    ids = {GUESSED_ID}
    for folder in ("one", "other"):
        run(*short_table, "--data", folder)
        ids |= set(hunchwork.replay(folder).examples)
    assert len(ids) == 3


def test_a_row_is_known_again_under_a_rotated_secret_and_never_doubled_without_it(short_table):
    run(*short_table, "--secret", OLD_SECRET)
    assert "0 new rows" in run(*short_table, "--secret", f"{NEW_SECRET},{OLD_SECRET}")
    assert "HUNCHWORK_SECRET" in run(*short_table, "--secret", NEW_SECRET, exit_code=1)
    assert len(hunchwork.replay().examples) == 1


def test_add_does_not_double_a_table_that_was_imported_under_another_secret(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path)
    run(*IMPORT, "--secret", OLD_SECRET)
    write_table(tmp_path, rows=160)
    assert "HUNCHWORK_SECRET" in run(*IMPORT, "--add", "--secret", NEW_SECRET, exit_code=1)
    write_table(tmp_path, seed=1)
    assert "150 new rows" in run(*IMPORT, "--add", "--secret", NEW_SECRET)
    write_table(tmp_path, rows=160, seed=1)
    assert "10 new rows" in run(*IMPORT, "--add", "--secret", NEW_SECRET)


def test_add_takes_other_people_whose_short_rows_are_alike(short_table, tmp_path):
    for first in (0, 1):
        rows = [f"25,{number % 2}" for number in range(first, first + 30)]
        (tmp_path / "people.csv").write_text("\n".join(["bmi,dog", *rows]))
        assert "30 new rows" in run(*short_table, "--add")


def test_a_row_that_a_log_knows_by_its_bare_digest_is_not_added_again(short_table, tmp_path):
    run(*short_table, "--data", "first")
    run("export", "first", "--backup")
    backup, (keyed_id,) = tmp_path / "bmi-backup.jsonl", hunchwork.replay("first").examples
    backup.write_text(backup.read_text().replace(keyed_id, GUESSED_ID))
    run("import", backup)
    assert "0 new rows" in run(*short_table)
    assert hunchwork.replay().examples == [GUESSED_ID]


def test_on_kafka_without_a_secret_the_importer_keeps_one(short_table, kafka, tmp_path):
    topic = f"test-{secrets.token_hex(4)}"
    on_kafka = (*short_table, "--kafka", kafka, "--topic", topic)
    assert "Set HUNCHWORK_SECRET" in run(*on_kafka, "--data", "people.csv/data", exit_code=1)
    assert "1 new rows" in run(*on_kafka)
    assert "0 new rows" in run(*on_kafka)
    assert hunchwork.replay(kafka=kafka, topic=topic).examples != [GUESSED_ID]
    assert [each.name for each in (tmp_path / "hunchwork-data").iterdir()] == ["secret"]


def test_the_report_survives_a_code_page_that_lacks_a_columns_name(embedded):
    write_table(embedded.folder)
    (embedded.folder / "people.csv").write_text("bmi,dog,猫\n25,1,\n", "utf-8")
    done = subprocess.run(
        [*HUNCHWORK, "import", "people.csv", "--study", "study.toml"],
        cwd=embedded.folder,
        env=embedded.environment | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert b"Left out as empty: '?'" in done.stdout
