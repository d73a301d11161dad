"""One cycle of a live study, and what is published of it."""

import re

import numpy as np
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from hunchwork_modeler.engine import ENGINE_VERSION
from hunchwork_modeler.engine.cycle import Cycle, run_cycle
from hunchwork_modeler.engine.table import Table
from hunchwork_modeler.engine.training import additive_model
from hunchwork_modeler.inputs import Citations, Inputs, Views
from hunchwork_shared.additive import AdditiveModel
from hunchwork_shared.authors import Author
from hunchwork_shared.events import ModelFitted
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.release import FEWEST_PEOPLE
from hunchwork_shared.results import Labels, Result
from hunchwork_shared.service import Owed
from hunchwork_shared.snapshots import BUCKETS, Model, bucket_of

# A prediction from fewer people, or a range of fewer, would come close to showing someone's outcome.
FEWEST_FOR_PREDICTION = 5
FEWEST_FOR_RANGE = 10
_ABOUT_A_FEW = re.compile(rf"(Found|Treated as blank:) [1-{FEWEST_PEOPLE - 1}] ")

PublicPart = tuple[Result, list[AdditiveModel | None]]
# By study, from the least recently fitted. This process never hears that a study has ended or been deleted.
MOST_PUBLIC_PARTS = 16
_public_parts: dict[str, tuple[str, PublicPart]] = {}


def fit(inputs: Inputs) -> Cycle:
    return run_cycle(inputs.table, inputs.settings, live=True)


def publish(views: Views, result: Result, now_ms: int) -> Owed:
    """`result` is that of the current view."""
    inputs = views.current
    public, predictors = (
        _public_part(views.released, inputs, result)
        if views.released
        else (_without_names(result, inputs.labels), [])
    )
    is_panel = isinstance(inputs.counted, Citations)
    author = Author(inputs.study, Model.service, now_ms)
    flags = [author.flags_dominance(each.name) for each in result.questions if each.status == "dominant"]
    fitted = ModelFitted(
        **author.envelope(f"fit:{ENGINE_VERSION}.{inputs.last_input}"),
        last_input=inputs.last_input,
        engine=str(ENGINE_VERSION),
        settings=inputs.settings,
        verdict=result.verdict,
        examples=result.examples,
        r2=result.skill.r2,
        median_abs_error=result.skill.median_abs_error,
        public_examples=public.examples,
        public_r2=public.skill.r2,
        pruned=tuple((each.kind, each.name) for each in result.pruned) if is_panel else (),
        margin=_margin(result),
    )
    has_agents = views.without_agents is not None
    model = Model(
        position=inputs.position,
        result=replace(result, has_agents=has_agents),
        public=replace(public, has_agents=has_agents),
        predictors=predictors,
        without_agents=fit(views.without_agents).result if views.without_agents else None,
    )
    return Owed(model, [*flags, fitted])


def _public_part(released: Inputs, current: Inputs, current_result: Result) -> PublicPart:
    """The released data changes far less often than the current, so its last fit is kept."""
    fingerprint = released.fingerprint()
    kept_for, part = _public_parts.pop(released.study, (None, None))
    if part is None or kept_for != fingerprint:
        result = current_result if fingerprint == current.fingerprint() else fit(released).result
        part = _without_individuals(result, released.labels), _predictors(released.table, released.settings)
    _public_parts[released.study] = fingerprint, part
    if len(_public_parts) > MOST_PUBLIC_PARTS:
        del _public_parts[next(iter(_public_parts))]
    return part


def _margin(result: Result) -> float | None:
    halves = [
        (each.high - each.low) / 2
        for each in result.predictions
        if each.low is not None and each.high is not None
    ]
    return max(halves, default=None)


def _without_names(result: Result, labels: dict[str, float]) -> Result:
    """A panel's result is seen by people who are still filling cells, so it shows no example's label."""
    pruned = [
        replace(each, name="a participant") if each.kind == "participant" else each for each in result.pruned
    ]
    predictions = result.predictions if result.examples >= FEWEST_FOR_PREDICTION else []
    return replace(result, pruned=pruned, labels=_middle(labels), predictions=predictions)


def _predictors(table: Table, settings: ModelSettings) -> list[AdditiveModel | None]:
    buckets = np.array([bucket_of(participant) for participant in table.examples])
    with threadpool_limits(1):
        return [
            additive_model(table, others, settings) if len(others) >= FEWEST_FOR_PREDICTION else None
            for others in (np.flatnonzero(buckets != bucket) for bucket in range(BUCKETS))
        ]


def _without_individuals(result: Result, labels: dict[str, float]) -> Result:
    """In a survey an example is a person."""
    questions = [each for each in result.pruned if each.kind == "question"]
    notes = [note for note in result.notes if not _ABOUT_A_FEW.match(note)]
    if (people := len(result.pruned) - len(questions)) >= FEWEST_PEOPLE:
        notes = [
            *notes,
            f"The fit does better without {people:,} of the people, who still count in its score.",
        ]
    return replace(result, labels=_middle(labels), pruned=questions, predictions=[], notes=notes)


def _middle(labels: dict[str, float]) -> Labels | None:
    """The middle 80%, rounded: the lowest and highest labels would be easy to match to their examples."""
    if len(labels) < FEWEST_FOR_RANGE:
        return None
    low, median, high = (float(f"{each:.3g}") for each in np.percentile([*labels.values()], [10, 50, 90]))
    return Labels(median=median, low=low, high=high)
