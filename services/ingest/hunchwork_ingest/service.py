"""Counts a study again whenever it has changed."""

from functools import partial

from hunchwork_ingest.counts import count
from hunchwork_ingest.inputs import Inputs
from hunchwork_shared.service import Job, Owed, Service
from hunchwork_shared.snapshots import Counts
from hunchwork_shared.study import Study


def step(study: Study, now_ms: int) -> Job:
    return partial(_counted, Inputs.of(study))


def _counted(inputs: Inputs) -> Owed:
    return Owed(count(inputs))


INGEST = Service(
    Counts.service,
    lambda study: study.position,
    step,
    interval_s={"survey": 0.25, "panel": 0.5},
    job_share=0.05,
)
