"""What every log promises, in memory, on SQLite and on Kafka."""

import asyncio
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace

import pytest

from hunchwork.storage import following, open_log
from hunchwork.studies import define_studies
from hunchwork_shared.errors import Conflict
from hunchwork_shared.logs import partition_of
from hunchwork_shared.study_file import parse_study
from tests.studies.builders import STUDY, author


async def read(log, partition, after=0):
    end, records = (await log.ends())[partition], []
    async with aclosing(log.read({partition: after})) as batches:
        while after < end:
            batch = await anext(batches)
            assert batch.after == after
            records += batch.records
            after = batch.end
    return records


async def test_records_come_back_whole_and_in_order_after_reopening(the_log):
    written = [b'{"n":%d,"text":"\xc3\xa9\\u0000"}' % number for number in range(4_500)]
    async with the_log() as log:
        identity, last = log.identity, await log.append(0, written)
    async with the_log() as log:
        positions, records = zip(*await read(log, 0), strict=True)
        assert (log.identity, (await log.ends())[0]) == (identity, last)
    assert list(records) == written
    assert list(positions) == sorted(set(positions))
    assert positions[-1] == last


async def test_reading_resumes_after_a_position(the_log):
    async with the_log() as log:
        first = await log.append(0, [b"1", b"2"])
        await log.append(0, [b"3"])
        assert [record for _, record in await read(log, 0, after=first)] == [b"3"]


async def test_a_reader_is_handed_what_another_writer_appends(the_log):
    async with (
        the_log() as log,
        the_log() as other,
        aclosing(log.read(await log.ends())) as new,
    ):
        waiting = asyncio.ensure_future(anext(new))
        position = await other.append(0, [b"news"])
        assert (await waiting).records == [(position, b"news")]


async def test_concurrent_writers_share_one_order(the_log):
    async with the_log() as log, the_log() as other:
        records = [b"%d" % number for number in range(40)]
        positions = await asyncio.gather(*((log, other)[n % 2].append(0, [r]) for n, r in enumerate(records)))
        assert await read(log, 0) == sorted(zip(positions, records, strict=True))


async def test_processes_that_start_together_agree_on_the_identity(storage, tmp_path):
    async def identity(of):
        async with open_log(of) as log:
            return log.identity

    assert len(set(await asyncio.gather(*(identity(storage) for _ in range(3))))) == 1
    elsewhere = replace(storage, data=tmp_path / "elsewhere", topic=storage.topic + "-elsewhere")
    assert await identity(elsewhere) != await identity(storage)


@pytest.fixture
async def two_gateways(the_log):
    """Opened by the test itself, since a task group must end in the task that began it."""

    @asynccontextmanager
    async def gateway():
        async with the_log() as log, following(log) as replica:
            yield replica

    async with gateway() as replica:
        await define_studies(replica, [parse_study(STUDY)])
        await replica.record(author("ann").joins("api", 0))
        await replica.record(author("ann").reports(0, 25))
    return gateway(), gateway()


def answers(replica):
    study = replica.studies.get("bmi")
    return study.answers(study.participants["ann"])


async def test_a_participant_sees_their_own_writes_on_any_gateway(two_gateways):
    async with two_gateways[0] as one, two_gateways[1] as other:
        for edit in range(8):
            await (one, other)[edit % 2].record(author("ann").replies("cooking", edit, edit))
        await one.sync("bmi")
        assert answers(one) == {"cooking": 7}


async def test_of_two_answers_to_one_task_only_one_is_acknowledged(two_gateways):
    async with two_gateways[0] as one, two_gateways[1] as other:
        outcomes = await asyncio.gather(
            one.record(author("ann").replies("dog", 0, 0)),
            other.record(author("ann").replies("dog", 0, 1)),
            return_exceptions=True,
        )
        winner = outcomes.index(None)
        assert isinstance(outcomes[1 - winner], Conflict)
        assert answers(one) == answers(other) == {"dog": winner}


async def test_an_undecodable_record_does_not_stop_a_replica(two_gateways):
    async with two_gateways[0] as replica:
        await replica.log.append(partition_of("bmi", replica.log), [b"\xff not an event"])
        await replica.record(author("ann").replies("dog", 0, 1))
        assert (replica.studies.undecodable, answers(replica)) == (1, {"dog": 1})


async def test_removal_is_offered_every_record_and_spares_the_rest(storage):
    offered = []
    async with open_log(storage) as log:
        await log.append(0, [b"keep", b"doomed", b"keep too", b"doomed"])
        await log.remove(0, lambda record: offered.append(record) or record == b"doomed")
        await log.append(0, [b"later"])
        assert offered[-4:] == [b"keep", b"doomed", b"keep too", b"doomed"]
        assert [record for _, record in await read(log, 0) if record != b"doomed"] == [
            b"keep",
            b"keep too",
            b"later",
        ]
