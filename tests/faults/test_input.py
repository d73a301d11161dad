"""What is written to the log is broken, cut off or huge."""

import random

from hunchwork.settings import Storage
from hunchwork_shared.codec import encode
from hunchwork_shared.logs import partition_of
from tests.end_to_end.deployment import HUNCHWORK, eventually
from tests.studies.builders import STUDY, History
from tests.studies.looking import with_replica

NOT_EVENTS = [b"\xff\xfe\x00", b'{"type":"answer_given","study":"bmi"', b"[" * 100_000, b"null"]
ROWS, COLUMNS = 5_000, 50
IMPORT = ("import", "people.csv", "--study", "huge.toml")


def append(deployment, study_id, records):
    async def write(replica):
        await replica.log.append(partition_of(study_id, replica.log), records)

    where = deployment.location(study_id)
    with_replica(Storage(where.source, where.kafka, where.topic), write)


def test_records_that_are_not_events_and_a_study_of_a_newer_format(trial):
    deployment, newer = trial.deployment, History(STUDY.replace('"bmi"', '"newer"'))
    with trial.under_load():
        for study_id in trial.loads:
            append(deployment, study_id, NOT_EVENTS)
        append(deployment, "newer", [*map(encode, newer.events), b'{"format":99,"study":"newer"}'])
        eventually(lambda: "Upgrade" in deployment.http.get(trial.api("newer")).text)
        trial.goes_on()
        deployment.kill("gateway")
        deployment.start_gateway()
    assert f"not events: {2 * len(NOT_EVENTS)} so far" in deployment.output("gateway")


def test_the_import_of_a_huge_study_is_cut_off_and_run_again(trial):
    deployment, rng = trial.deployment, random.Random(0)
    lines = [["bmi", *(f"q{column}" for column in range(COLUMNS))]]
    lines += [[rng.randint(18, 40), *(rng.randrange(100) for _ in range(COLUMNS))] for _ in range(ROWS)]
    (deployment.folder / "people.csv").write_text("\n".join(",".join(map(str, line)) for line in lines))
    (deployment.folder / "huge.toml").write_text(STUDY.replace('"bmi"', '"huge"'))

    def has_begun():
        return deployment.http.get(f"{trial.api('huge')}/figures").json().get("participants")

    with trial.under_load():
        deployment.spawn("import", *HUNCHWORK, *IMPORT)
        eventually(has_begun)
        deployment.kill("import")
        cut_at = len(trial.replay("huge").ledger.rows)
        assert 0 < cut_at < ROWS * COLUMNS
        assert deployment.command(*IMPORT).returncode == 0
        trial.is_modelled()
    huge = trial.replay("huge")
    assert (len(huge.participants), len(huge.labels), len(huge.ledger.rows)) == (ROWS, ROWS, ROWS * COLUMNS)
    trial.figures["cut off after"] = f"{cut_at} of {ROWS * COLUMNS} cells"
