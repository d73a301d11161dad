"""Decides what each participant is asked next."""

from functools import partial

from hunchwork_scheduler.panel import plan
from hunchwork_scheduler.survey import Survey
from hunchwork_shared.authors import Author
from hunchwork_shared.service import Job, Owed, Service
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Study

# The weights of a large survey hardly move from one second to the next, and each job costs a copy.
JOB_SHARE = 0.005


def step(study: Study, now_ms: int) -> Owed | Job:
    if study.rules.kind == "panel":
        return plan(study, Author(study.id, Routing.service, now_ms))
    return partial(_routed, Survey.of(study))


def _routed(survey: Survey) -> Owed:
    return Owed(survey.routing())


def position(study: Study) -> int:
    return study.position if study.rules.kind == "panel" else study.input_position


SCHEDULER = Service(
    Routing.service, position, step, interval_s={"survey": 1.0, "panel": 0.0}, job_share=JOB_SHARE
)
