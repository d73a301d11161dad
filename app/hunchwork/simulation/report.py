"""What a simulation finds: the shape of `simulate --json`."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from msgspec import Struct

from hunchwork.simulation.truth import tamed
from hunchwork_modeler.engine.arrays import Floats
from hunchwork_modeler.engine.cycle import Cycle
from hunchwork_modeler.engine.learning.validation import skill_of
from hunchwork_shared.results import Verdict
from hunchwork_shared.study import Study

# Called with the share of the work that is done.
Progress = Callable[[float], None]


class Look(Struct, frozen=True, kw_only=True):
    """The study as the modeler found it at one moment."""

    examples: int
    answers: int
    verdict: Verdict
    significant_questions: int
    # The study's own out-of-sample figure, and the same model's on rows that the study never had.
    r2: float | None
    held_back_r2: float | None

    @classmethod
    def at(cls, study: Study, cycle: Cycle, held_back: Floats, outcomes: Floats) -> "Look":
        result, held_back_r2 = cycle.result, None
        if result.examples:
            learnt = tamed(np.fromiter(study.labels.values(), float))
            baseline = np.full(len(outcomes), learnt.mean())
            held_back_r2 = skill_of("none", tamed(outcomes), cycle.predict(held_back), baseline).r2
        return cls(
            examples=result.examples,
            answers=int(np.count_nonzero(~np.isnan(study.ledger.values))),
            verdict=result.verdict,
            significant_questions=sum(question.significant for question in result.questions),
            r2=result.skill.r2,
            held_back_r2=held_back_r2,
        )


class Target(Struct, frozen=True, kw_only=True):
    actual: float
    value: float
    low: float | None
    high: float | None


class PanelReport(Struct, frozen=True, kw_only=True):
    # None if the study was left waiting for more people.
    ending: str | None
    tasks: int
    most_tasks_for_one: int
    liars: int
    liars_pruned: int
    honest_pruned: int
    targets: list[Target]


class Report(Struct, frozen=True, kw_only=True):
    kind: Literal["survey", "panel"]
    people: int
    questions: int
    held_back: int
    looks: list[Look]
    panel: PanelReport | None = None


def moments(first: int, last: int, looks: int) -> list[int]:
    """When to look: often at first, where skill changes fastest, and always at the end."""
    roots = np.linspace(np.sqrt(last), np.sqrt(min(first, last)), looks)
    return sorted({round(root**2) for root in roots.tolist()})
