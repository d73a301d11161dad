"""Decides what each participant is asked next."""

from hunchwork_scheduler.panel import plan
from hunchwork_scheduler.survey import route
from hunchwork_shared.authors import Author
from hunchwork_shared.service import Owed, Service
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Study


def step(study: Study, now_ms: int) -> Owed:
    if study.rules.kind == "panel":
        return plan(study, Author(study.id, Routing.service, now_ms))
    return Owed(route(study))


def position(study: Study) -> int:
    return study.position if study.rules.kind == "panel" else study.input_position


SCHEDULER = Service(Routing.service, position, step, interval_s={"survey": 1.0, "panel": 0.0})
