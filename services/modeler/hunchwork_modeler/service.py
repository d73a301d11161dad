"""Refits a study whenever its data has changed."""

from functools import partial

from hunchwork_modeler.inputs import Views
from hunchwork_shared.service import Job, Owed, Service
from hunchwork_shared.snapshots import Model
from hunchwork_shared.study import Study


def step(study: Study, now_ms: int) -> Job:
    return partial(_fit, Views.of(study), study.input_ms)


def _fit(views: Views, as_of_ms: int) -> Owed:
    # Imported here, so that only the job's process pays for SciPy and the engine.
    from hunchwork_modeler.publication import fit, publish

    return publish(views, fit(views.current).result, as_of_ms)


MODELER = Service(
    Model.service, lambda study: study.input_position, step, interval_s={"survey": 1.0, "panel": 1.0}
)
