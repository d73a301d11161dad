"""How often each question of a survey should be asked."""

import numpy as np

from hunchwork_shared.snapshots import Routing
from hunchwork_shared.study import Study


def route(study: Study) -> Routing:
    """Weigh each question by how uncertain its correlation still is, so a late one catches up."""
    replies = np.bincount(study.ledger.cells().columns, minlength=len(study.columns))
    uncertainty = (1 / np.sqrt(1 + replies)).tolist()
    weights = {column.question.id: uncertainty[column.index] for column in study.open_columns()}
    return Routing(position=study.input_position, weights=weights)
