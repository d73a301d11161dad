"""What was really done in a study: the facts behind a report's methods paragraph."""

from collections import Counter
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np

from hunchwork_modeler.engine import ENGINE_VERSION
from hunchwork_modeler.engine.evidence.betting import MODEL_FALSE_ALARM
from hunchwork_modeler.engine.learning.validation import assign_folds
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.inputs import Inputs
from hunchwork_shared.results import Result
from hunchwork_shared.stakes import QUESTIONS_FALSE_ALARM
from hunchwork_shared.study import Study


@dataclass(frozen=True)
class Methods:
    imported: int
    agents: int
    proposed: int
    rejected: int
    retired: int
    # Counted before a report withholds any.
    holding: int
    folds: int

    version = version("hunchwork")
    engine = ENGINE_VERSION
    questions_false_alarm = QUESTIONS_FALSE_ALARM
    false_alarm = QUESTIONS_FALSE_ALARM + MODEL_FALSE_ALARM

    @classmethod
    def of(cls, study: Study, inputs: Inputs, result: Result) -> "Methods":
        people, columns = study.participants.values(), study.columns.values()
        rows = study.panel.rows.values()
        return cls(
            imported=sum(each.imported for each in people) + sum(each.origin == "import" for each in rows),
            agents=sum(bool(each.agent) for each in people),
            proposed=sum(each.origin == "crowd" for each in columns),
            rejected=Counter(each.status for each in study.rulings.values())["rejected"],
            retired=sum(each.question.retired for each in columns),
            holding=sum(each.significant for each in result.questions),
            folds=_folds(inputs) if result.skill.method == "folds" else 0,
        )


def _folds(inputs: Inputs) -> int:
    material = Material(inputs.table, inputs.settings)
    sample = material.sample(material.cells, material.labelled, material.labelled[:0])
    return len(np.unique(assign_folds(sample, inputs.settings.seed)))
