"""Decides what each participant is asked next."""

from hunchwork_scheduler.survey import route
from hunchwork_shared.service import Owed, Service
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Study


def step(study: Study, now_ms: int) -> Owed:
    return Owed(route(study))


SCHEDULER = Service(Routing.service, lambda study: study.input_position, step, interval_s=0.5)
