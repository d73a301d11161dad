"""One whole cycle: prune, fit, validate, weigh the evidence, predict the targets."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import threadpool_limits

from hunchwork_modeler.engine.arrays import Floats, Indices
from hunchwork_modeler.engine.cells import possible
from hunchwork_modeler.engine.evidence.betting import predictions_win_bets
from hunchwork_modeler.engine.forward import checkpoints, look_forward
from hunchwork_modeler.engine.learning.intervals import Intervals
from hunchwork_modeler.engine.learning.models import learner_for
from hunchwork_modeler.engine.learning.sample import Fitted, Forecast, Learner
from hunchwork_modeler.engine.learning.validation import assign_folds, skill_of, validate
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.notes import notes_on_data, notes_on_questions, notes_on_targets
from hunchwork_modeler.engine.ranking import rank_questions
from hunchwork_modeler.engine.table import Table
from hunchwork_modeler.engine.targets import predict_targets
from hunchwork_modeler.engine.training import Trained, Trainer, dominant_questions
from hunchwork_modeler.engine.verdict import PROMISING_R2, passes_on_unseen_half, verdict_of, weigh_questions
from hunchwork_shared.errors import Invalid
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.questions import Question
from hunchwork_shared.results import Labels, Result, Skill

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

# Called with the number of fits done and the number planned.
Progress = Callable[[int, int], None]
DEFAULTS = ModelSettings()


@dataclass(frozen=True)
class Predictor:
    """The final model, for rows that hold an answer or NaN for every question of the table."""

    questions: tuple[Question, ...]
    columns: Indices
    fitted: Fitted
    intervals: Intervals

    def predict(self, X: Floats) -> Floats:
        return self._forecast(X).value

    def predict_interval(self, X: Floats, confidence: float) -> Floats | None:
        """Low and high, shape (rows, 2), or None if too few examples back this confidence."""
        return self.intervals.around(self._forecast(X), confidence)

    def _forecast(self, X: Floats) -> Forecast:
        used = np.asarray(X, dtype=float)[:, self.columns]
        return self.fitted.forecast(np.where(possible(self.questions, self.columns, used), used, np.nan))


@dataclass(frozen=True)
class Cycle:
    result: Result
    # Both are None if no example has a label.
    final: Trained | None = None
    intervals: Intervals | None = None

    @property
    def predictor(self) -> Predictor:
        if not (self.final and self.intervals):
            raise Invalid("There is nothing to predict from: no example has an outcome.")
        questions = tuple(self.final.trainer.material.table.questions)
        return Predictor(questions, self.final.survivors.columns, self.final.fitted, self.intervals)

    def predict(self, X: Floats) -> Floats:
        return self.predictor.predict(X)


def run_cycle(
    table: Table,
    settings: ModelSettings = DEFAULTS,
    *,
    live: bool = False,
    regressor: "BaseEstimator | None" = None,
    progress: Progress | None = None,
) -> Cycle:
    """A pure function of the table and the settings. A `regressor` replaces the model that they name.

    With `live`, the rows stand in the order their labels arrived, and the verdict stays valid however
    often the cycle is run as the table grows.
    """
    binary = bool(np.all(np.isin(table.labels, (0, 1)) | np.isnan(table.labels)))
    learner = learner_for(settings.name if regressor is None else regressor, settings.seed, binary)
    name = settings.name if regressor is None else type(regressor).__name__
    # On one thread sums add up in one order, so a replay gives the same digits. The limit reaches only
    # the libraries that are loaded, so the learner comes first.
    with threadpool_limits(1) if live else nullcontext():
        return _cycle(Material(table, settings), learner, name, live, progress)


def _cycle(material: Material, learner: Learner, name: str, live: bool, progress: Progress | None) -> Cycle:
    settings = material.settings
    labelled, distinct = material.labelled, material.distinct(material.labelled)
    dominant = dominant_questions(material, labelled)
    allowed = material.chosen & ~dominant
    evidence = weigh_questions(material, allowed, live)
    if not labelled.size:
        skill = Skill(method="none", examples=0, r2=None, median_abs_error=None, mad=None)
        questions = rank_questions(material, None, dominant, evidence.significant)
        return Cycle(
            Result(verdict="too_little_data", examples=0, model=name, skill=skill, questions=questions)
        )

    labels = material.labels[labelled]
    limits = material.label_limits(labelled)
    scored = replace(material.sample(material.cells, labelled, labelled[:0]), y=np.clip(labels, *limits))
    fits = 1 + len(np.unique(assign_folds(scored, settings.seed))) + live * len(checkpoints(len(distinct)))
    train = _Counted(Trainer(material, allowed, learner), fits, progress)

    def fit_on(rows: Indices) -> Callable[[Indices], Forecast]:
        trained = train(labelled[rows])
        return lambda held: trained.forecast(labelled[held])

    validation = validate(scored, fit_on, settings.seed)
    skill = validation.skill
    if skill.examples:
        skill = skill_of(skill.method, scored.y, np.clip(validation.predicted, *limits), validation.baseline)
    forward = look_forward(material, train) if live else None
    gate_is_open = evidence.is_open or (
        predictions_win_bets(forward.predicted, material.labels[distinct])
        if forward
        else (skill.r2 or 0) >= PROMISING_R2 and passes_on_unseen_half(material, train)
    )
    verdict = verdict_of(material, allowed, skill, gate_is_open)
    final = train(labelled)
    questions = rank_questions(material, final, dominant, evidence.significant)
    result = Result(
        verdict=verdict,
        examples=len(labelled),
        model=name,
        skill=skill,
        forward=forward.skill if forward else None,
        labels=Labels(median=float(np.median(labels)), low=float(scored.y.min()), high=float(scored.y.max())),
        questions=questions,
        pruned=final.survivors.pruned,
        predictions=predict_targets(final, validation.intervals),
        notes=[
            *notes_on_data(material, validation),
            *notes_on_targets(material, final.survivors),
            *notes_on_questions(material, questions, verdict),
        ],
    )
    if progress:
        progress(fits, fits)
    return Cycle(result, final, validation.intervals)


@dataclass
class _Counted:
    """Trains, and reports each fit. The last step is left for the end of the cycle."""

    trainer: Trainer
    planned: int
    progress: Progress | None
    done: int = 0

    def __call__(self, rows: Indices) -> Trained:
        if self.progress:
            self.progress(min(self.done, self.planned - 1), self.planned)
        self.done += 1
        return self.trainer.train(rows)
