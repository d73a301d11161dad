import asyncio
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from itertools import product

import numpy as np
import pytest
from aiokafka.admin import AIOKafkaAdminClient
from msgspec.structs import replace

import hunchwork
from hunchwork_modeler.inputs import Inputs
from hunchwork_modeler.publication import fit
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Halted, Invalid, NotFound
from hunchwork_shared.events import ModelFitted
from tests.analysis.logs import START_MS, append, options_for, publish, run, stamped, write_lines
from tests.studies.builders import OWNER, STUDY, History


def published(history):
    return [each for each in history.events if isinstance(each, ModelFitted)]


def files_in(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


def test_a_replay_gives_the_published_result(history, log_file):
    printed = json.loads(run("replay", log_file(history), "--json"))
    assert printed["result"]["skill"]["r2"] == published(history)[-1].r2 > 0.3
    assert printed["baseline"] is None


def test_a_data_folder_is_left_as_it_was(survey, embedded):
    append(embedded, stamped(survey))
    before = files_in(embedded.data)
    assert hunchwork.replay(embedded.data).study.labels == survey.study.labels
    assert files_in(embedded.data) == before


def test_kafka_is_read_from_within_an_event_loop_and_left_as_it_was(survey, on_kafka):
    async def as_in_a_notebook():
        admin = AIOKafkaAdminClient(bootstrap_servers=on_kafka.kafka)
        await admin.start()
        before = set(await admin.list_topics()), set(await admin.list_consumer_groups())
        where = {"kafka": on_kafka.kafka, "topic": on_kafka.topic}
        assert hunchwork.replay(**where).study.labels == survey.study.labels
        assert len(hunchwork.replay(**where, study="bmi", position=30).study.labels) == 4
        with pytest.raises(NotFound, match="has no topic 'misspelt'"):
            hunchwork.replay(kafka=on_kafka.kafka, topic="misspelt")
        after = set(await admin.list_topics()), set(await admin.list_consumer_groups())
        await admin.close()
        assert after[0] == before[0]
        assert after[1] <= before[1]

    append(on_kafka, stamped(survey))
    asyncio.run(as_in_a_notebook())


def test_a_wrong_path_is_an_error_and_creates_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "no data folder or exported log at hunchwork-data" in run("replay", exit_code=1)
    assert "not a Hunchwork data folder" in run("export", "--data", ".", exit_code=1)
    assert not files_in(tmp_path)
    for name, cause in [("log.sqlite", "not a database"), ("table.csv", "At position 1, JSON")]:
        (tmp_path / name).write_text("bmi,age\n25,40\n" * 20)
        assert cause in run("replay", name, exit_code=1)


def test_it_stops_at_a_position_or_a_time(survey, log_file):
    path, first = log_file(survey), published(survey)[0]
    at = survey.events.index(first)
    moment = datetime.fromtimestamp((START_MS + 60_000 * at - 1) / 1000, UTC)
    for stop in ({"position": at}, {"time": moment}, {"time": moment.replace(tzinfo=None).isoformat()}):
        earlier = hunchwork.replay(path, **stop)
        assert (earlier.study.position, earlier.result.skill.r2) == (at, first.r2)
    assert "had not begun" in run("replay", path, "--time", "2001-01-01", exit_code=1)
    assert "not a time" in run("replay", path, "--time", "01/02/2027", exit_code=1)


def test_leaving_people_out_is_as_if_they_had_never_come(survey, log_file, tmp_path):
    what_if = hunchwork.replay(log_file(survey), without_participants="p9x", without_agents=True)
    others = [each for each in survey.events if each.actor not in ("p9x", "robot")]
    assert what_if.result == hunchwork.replay(write_lines(tmp_path / "others.jsonl", others)).result
    assert what_if.baseline == fit(Inputs.of(survey.study)).result != what_if.result
    assert "p9x" not in what_if.examples


def test_a_source_is_left_out_of_a_panel(panel, log_file):
    what_if = hunchwork.replay(log_file(panel), without_sources=["Memory"])
    assert set(what_if.long().source) == {"", "measured"}
    assert what_if.result != what_if.baseline
    assert hunchwork.replay(log_file(panel), without_sources="press").result.examples == 0


def test_another_model_is_shown_beside_the_studys_own(survey, log_file):
    shown = run("replay", log_file(survey), "--model", "sparse-ridge")
    assert ["Model", "linear", "sparse-ridge"] in [line.split() for line in shown.splitlines()]


@pytest.mark.parametrize("option", ["--without-participant", "--without-source", "--study"])
def test_a_misspelt_name_is_an_error(survey, log_file, option):
    assert "'nobody'" in run("replay", log_file(survey), option, "nobody", exit_code=1)


def test_python_gets_arrays_frames_and_a_display(survey, log_file):
    text = replace(survey.study.columns["dog"].question, text="<script>\x1b[31m")
    replayed = hunchwork.replay(log_file(survey, OWNER.defines_question(1, text, "browser", reworded=True)))
    row = replayed.examples.index("p1x")
    answers = dict(zip(replayed.questions, replayed.X[row], strict=True))
    assert {name: value for name, value in answers.items() if not np.isnan(value)} == survey.answers("p1x")
    assert replayed.y[row] == replayed.wide().BMI[row] == survey.study.labels["p1x"]
    assert replayed.ranking().name[0] == "cooking"
    assert replayed.codebook().set_index("column").answers["tea"] == 3
    assert "&lt;script&gt;" in replayed._repr_html_()
    assert "\x1b" not in repr(replayed)


def test_an_erased_participant_is_absent_even_from_before_their_erasure(survey, log_file, embedded):
    append(embedded, [*survey.events, OWNER.erases("p1x")])
    for path, position in product((log_file(survey, OWNER.erases("p1x")), embedded.data), (None, 60)):
        study = hunchwork.replay(path, position=position).study
        assert ("p1x" in study.participants, "p2x" in study.participants) == (False, True)
    assert "tea" in hunchwork.replay(path).questions


def test_a_deleted_study_is_gone_at_every_position(survey, log_file):
    with pytest.raises(NotFound, match="has been deleted"):
        hunchwork.replay(log_file(survey, OWNER.deletes_study()), position=60)


def test_one_of_several_studies_must_be_named(survey, panel, log_file):
    path = log_file(survey, *panel.events)
    with pytest.raises(Invalid, match="bmi, cars"):
        hunchwork.replay(path)
    assert hunchwork.replay(path, study="cars").study.labels == panel.study.labels


def test_a_newer_format_is_refused(survey, panel, log_file, embedded):
    path = log_file(survey, *panel.events, b'{"format": 2, "study": "bmi", "type": "unheard_of"}')
    with pytest.raises(Halted, match="format 2"):
        hunchwork.replay(path, study="bmi")
    assert hunchwork.replay(path, study="cars").study.labels
    append(embedded, survey.events)
    with closing(sqlite3.connect(embedded.data / "log.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    assert "newer Hunchwork" in run("replay", embedded.data, exit_code=1)


def test_records_that_are_not_events_are_counted_but_blank_lines_are_not(survey, log_file):
    path = log_file(survey, b"", b"\xff", encode(OWNER.deletes_study())[:-9])
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert f"not events: 2, the first at position {len(survey.events) + 2}" in run("replay", path)


def findings(path, **options):
    return [check.finding for check in hunchwork.verify(path, **options)]


def test_published_results_are_verified(history, log_file):
    count = len(published(history))
    assert f"{count} matching, 0 differing, 0 unverifiable" in run("replay", log_file(history), "--verify")


@pytest.mark.parametrize(
    "forged", [{"r2": 0.99}, {"public_r2": 0.99}, {"verdict": "no_signal"}, {"last_input": "nothing"}]
)
def test_a_forged_result_differs(survey, log_file, forged):
    path = log_file(survey, replace(published(survey)[-1], id="fit:forged", **forged))
    shown = run("replay", path, "--verify", "--latest", 2, exit_code=3)
    assert "1 matching, 1 differing" in shown


def test_a_changed_answer_shows_in_every_later_result(survey, tmp_path):
    changed = [replace(each, value=7) if each.id == "task:p30x.cooking.0" else each for each in survey.events]
    assert findings(write_lines(tmp_path / "log.jsonl", changed)) == ["matching", "differing"]


def test_another_engine_is_unverifiable(survey, log_file):
    path = log_file(survey, replace(published(survey)[-1], id="fit:old", engine="0"))
    assert findings(path, latest=1) == ["unverifiable"]


def test_an_erasure_excuses_only_the_results_that_it_changes(survey, log_file):
    assert findings(log_file(survey, OWNER.erases("p30x"))) == ["matching", "unverifiable"]
    assert findings(log_file(survey, OWNER.erases("p0x"))) == ["unverifiable", "unverifiable"]


def test_after_an_erasure_the_owners_scores_are_still_checked(tmp_path):
    history = History(STUDY + '[model]\nname = "linear"')
    for number in range(20):
        history.join(f"p{number}", 20 + number % 8 + number / 10, cooking=number % 8)
    history.add(OWNER.erases("p3"))
    publish(history)
    path = write_lines(tmp_path / "log.jsonl", history.events)
    assert "The owner's scores match" in hunchwork.verify(path)[0].reason
    write_lines(path, [*history.events[:-1], replace(history.events[-1], r2=0.0)])
    assert findings(path) == ["differing"]


@pytest.mark.parametrize("command", ["replay", "export", "report", "replay --verify"])
def test_a_log_whose_first_line_names_another_study_is_refused(survey, log_file, command):
    path = log_file(survey)
    path.write_bytes(path.read_bytes().replace(b'"study":"bmi"', b'"study":"bmx"', 1))
    assert "holds events of 'bmi', which it never defines" in run(*command.split(), path, exit_code=1)


@pytest.mark.parametrize("command", ["replay", "export", "report"])
def test_an_event_of_no_study_is_counted_as_damage(survey, panel, log_file, command):
    path = log_file(survey, replace(survey.events[-2], study="bmx"), *panel.events)
    warning = f"not events: 1, the first at position {len(survey.events) + 1}"
    assert warning in run(command, path, "--study", "bmi")


def test_a_report_from_kafka_is_the_one_from_a_file(history, log_file, on_kafka, tmp_path):
    append(on_kafka, stamped(history))
    run("report", log_file(history), "-o", "file.html")
    assert run("report", *options_for(on_kafka), "-o", "kafka.html") == "Wrote kafka.html.\n"
    assert (tmp_path / "kafka.html").read_text("utf-8") == (tmp_path / "file.html").read_text("utf-8")


def test_a_replay_says_how_many_agents_its_result_rests_on(survey, log_file):
    assert ["Agents", "1"] in [line.split() for line in run("replay", log_file(survey)).splitlines()]
    assert hunchwork.replay(log_file(survey), without_agents=True).counts["agents"] == 0
