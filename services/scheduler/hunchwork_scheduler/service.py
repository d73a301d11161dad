"""Publishes how often each question should be asked."""

import numpy as np

from hunchwork_shared.service import Owed, Service
from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Study


def step(study: Study, now_ms: int) -> Owed:
    """Weigh each question by how uncertain its correlation still is, so a late one catches up."""
    replies = np.bincount(study.ledger.cells().columns, minlength=len(study.columns))
    uncertainty = (1 / np.sqrt(1 + replies)).tolist()
    weights = {column.question.id: uncertainty[column.index] for column in study.open_columns()}
    return Owed(Routing(position=study.input_position, weights=weights))


SCHEDULER = Service(Routing.service, lambda study: study.input_position, step, interval_s=0.5)
