import asyncio
import dataclasses
from pathlib import Path

import pytest
from msgspec.structs import replace

from hunchwork.importing import backups
from hunchwork.storage import open_replica
from hunchwork_gateway.gateway import Gateway
from hunchwork_gateway.rate_limits import RateLimits
from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.codec import encode
from hunchwork_shared.errors import Unavailable
from hunchwork_shared.events import ErasureCompleted
from hunchwork_shared.logs.sqlite import SqliteLog
from hunchwork_shared.runners.worker import Worker
from hunchwork_shared.sealing import Sealer
from hunchwork_shared.stores.memory import MemoryStore
from tests.analysis.logs import append, options_for, run, stamped, write_lines
from tests.studies.builders import OWNER, author
from tests.studies.looking import with_replica


def imported(path, storage, *options, exit_code=0):
    return run("import", path, *options_for(storage), *options, exit_code=exit_code)


def backup_of(storage):
    path = Path("taken.jsonl")
    path.unlink(missing_ok=True)
    run("export", "--backup", "-o", path, *options_for(storage))
    return path.read_bytes()


def state_of(storage, study_id="bmi"):
    async def look(replica):
        return replica.studies.running[study_id]

    return with_replica(storage, look)


def test_a_study_moves_to_kafka_and_back_with_its_links(survey, log_file, embedded, on_kafka):
    async def whose_token(replica):
        gateway = Gateway(replica, MemoryStore(), RateLimits())
        return await gateway.actor(await gateway.study("bmi"), "token-7")

    path = log_file(survey)
    whole = path.read_bytes()
    for storage in (on_kafka, embedded):
        assert f"Imported {len(survey.events)} new events" in imported(path, storage)
        assert "Imported 0 new events" in imported(path, storage)
        assert with_replica(storage, whose_token) == "p7x"
        path.write_bytes(backup_of(storage))
        assert path.read_bytes() == whole


def test_importing_twice_writes_nothing_even_after_the_study_has_moved_on(survey, log_file, embedded):
    imported(log_file(survey), embedded)
    append(embedded, [author("p1x").replies("cooking", 1, 0)])
    position = state_of(embedded).position
    assert "Imported 0 new events" in imported(log_file(survey), embedded)
    assert state_of(embedded).position == position


def test_a_later_backup_adds_its_end_unless_both_have_gone_on(survey, log_file, embedded):
    imported(log_file(survey), embedded)
    append(embedded, [OWNER.holds_token("a new login")])
    later = [author("p1x").replies("cooking", edit, 0) for edit in (1, 2)]
    assert "Imported 1 new events" in imported(log_file(survey, later[0]), embedded)
    append(embedded, [author("p2x").replies("cooking", 1, 0)])
    before = backup_of(embedded)
    assert "cannot be joined" in imported(log_file(survey, *later), embedded, exit_code=1)
    assert backup_of(embedded) == before


def cut_off(path, storage, monkeypatch, after):
    real, calls = SqliteLog.append, iter(range(after))

    async def failing(log, partition, records):
        if next(calls, None) is None:
            raise Unavailable("The disk is full.")
        return await real(log, partition, records)

    with monkeypatch.context() as patch:
        patch.setattr(backups, "RECORDS_PER_APPEND", 2)
        patch.setattr(SqliteLog, "append", failing)
        assert "Import the backup again" in imported(path, storage, exit_code=1)


@pytest.mark.parametrize("short_by", [1, 2, 3, 4, 40])
def test_an_import_that_was_cut_off_goes_on(survey, log_file, embedded, monkeypatch, short_by):
    """The log ends with three events of one id, so some of these cuts fall between them."""
    path = log_file(survey)
    cut_off(path, embedded, monkeypatch, after=(len(survey.events) + 3) // 2 - short_by)
    assert "is being imported" in run("replay", embedded.data, exit_code=1)
    imported(path, embedded)
    assert backup_of(embedded) == path.read_bytes()


def test_services_leave_half_a_backup_alone(panel, log_file, embedded, monkeypatch):
    async def schedule():
        store = MemoryStore()
        async with open_replica(embedded) as replica:
            # A whole study, later in the log, shows when the worker has been round.
            await replica.append([replace(panel.events[0], study="other")])
            worker = asyncio.create_task(Worker(spying, replica, store).run())
            await been_round.wait()
            worker.cancel()

    def step(study, now_ms):
        stepped.append(study.id)
        been_round.set()
        return SCHEDULER.owed(study, now_ms)

    stepped, been_round = [], asyncio.Event()
    spying = dataclasses.replace(SCHEDULER, step=step)
    cut_off(log_file(panel), embedded, monkeypatch, after=20)
    asyncio.run(schedule())
    assert stepped == ["other"]


def test_someone_erased_at_the_destination_is_not_brought_back(survey, log_file, embedded):
    imported(write_lines(Path("early.jsonl"), stamped(survey)[:40]), embedded)
    append(embedded, [OWNER.erases("p1x"), OWNER.erases("p30x")])
    imported(log_file(survey), embedded)
    assert {"p1x", "p30x", "p31x"} & state_of(embedded).participants.keys() == {"p31x"}
    assert b'"actor":"p30x"' not in b"".join(each.read_bytes() for each in embedded.data.iterdir())


def test_an_erasure_in_the_backup_is_carried_out_afresh(survey, log_file, embedded):
    imported(log_file(survey), embedded)
    completed = ErasureCompleted(**author("eraser").envelope("erased:p1x"), participant="p1x")
    imported(log_file(survey, OWNER.erases("p1x"), completed), embedded)
    assert state_of(embedded).erased == {"p1x": False}


def test_a_different_or_deleted_study_of_the_same_id_is_refused(survey, log_file, embedded):
    append(embedded, survey.events[:5])
    assert "a different study" in imported(log_file(survey), embedded, exit_code=1)
    append(embedded, [OWNER.deletes_study()])
    assert "has been deleted" in imported(log_file(survey), embedded, exit_code=1)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda line: line[:-9], "JSON is malformed"),
        (lambda line: line.replace(b'"edit":0', b'"edit":"0"'), "edit: expected a whole number"),
        (lambda line: line.replace(b"answer_given", b"answer_lost"), "answer_lost"),
        (lambda line: line.replace(b'"format":1', b'"format":2'), "format 2"),
        (lambda line: line.replace(b'"bmi"', b'"other"'), "no earlier line defines its study, 'other'"),
        (lambda line: line.replace(b"dog", b"d\xf6g"), "UTF-8"),
    ],
)
def test_a_bad_log_is_reported_by_line_and_imports_nothing(survey, log_file, embedded, damage, cause):
    path = log_file(survey, damage(encode(author("p1x").replies("dog", 0, 1))))
    assert cause in imported(path, embedded, exit_code=1).partition(f"line {len(survey.events) + 1}: ")[2]
    assert not embedded.data.exists()


def test_events_that_do_not_count_are_reported(survey, log_file, embedded):
    assert "must be between 0 and 7, not 99" in imported(log_file(survey), embedded)


def test_contacts_that_the_secret_does_not_open_are_reported(survey, log_file, embedded):
    old, new = "o" * 32, "n" * 32
    path = log_file(
        survey, author("p0x").gives_contact("email", 1, Sealer((old,)).seal("a@example.org"), "x")
    )
    assert "does not open: 1" in imported(path, embedded, "--secret", new)
    assert "does not open" not in imported(path, embedded, "--secret", f"{new},{old}")
