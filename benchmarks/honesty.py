"""How often the engine sees signal in noise, and how often it misses real signal.

python -m benchmarks.honesty {noise,live,returning,early,power,pruning} [--runs N]
"""

import argparse
from itertools import cycle, islice

import numpy as np

from benchmarks.crowds import LABELS, mixed_answers, noise_table, routed, table_of
from benchmarks.tables import COLLECTIONS, SIZES, public_trials
from hunchwork_modeler.engine.cycle import run_cycle
from hunchwork_modeler.engine.evidence import betting
from hunchwork_modeler.engine.evidence.gate import Evidence
from hunchwork_modeler.engine.forward import look_forward
from hunchwork_modeler.engine.learning.models import learner_for
from hunchwork_modeler.engine.material import Material
from hunchwork_modeler.engine.table import Table
from hunchwork_modeler.engine.training import Trainer
from hunchwork_modeler.engine.verdict import passes_on_unseen_half, weigh_questions
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.stakes import QUESTIONS_FALSE_ALARM, stakes_of

PEOPLE, QUESTIONS, ANSWERS_EACH = 600, 30, 8
SETTINGS = ModelSettings()


def questions_door(table: Table, live: bool) -> Evidence:
    material = Material(table, SETTINGS)
    return weigh_questions(material, material.chosen, live)


def trainer_for(table: Table) -> Trainer:
    material = Material(table, SETTINGS)
    binary = bool(np.isin(table.labels, (0, 1)).all())
    return Trainer(material, material.chosen, learner_for("crowd", SETTINGS.seed, binary))


def noise(runs: int) -> None:
    """The three kinds of label in turn.

    No alarm is possible unless a door opens, so only those tables need a whole cycle. Every tenth table
    gets one as well, for its R².
    """
    rng = np.random.default_rng(0)
    for size in (13, 5), (30, 12), (64, 57):
        alarms, r2 = dict.fromkeys(LABELS, 0), []
        for run, kind in enumerate(islice(cycle(LABELS), runs)):
            table = noise_table(rng, *size, kind)
            trainer = trainer_for(table)
            if questions_door(table, live=False).is_open or passes_on_unseen_half(
                trainer.material, trainer.train
            ):
                result = run_cycle(table).result
                alarms[kind] += result.verdict == "signal" or any(
                    each.significant for each in result.questions
                )
            if run % 10 == 0:
                r2.append(run_cycle(table).result.skill.r2)
        median = np.median([each for each in r2 if each is not None])
        print(f"{size}: false alarms {sum(alarms.values()) / runs:.1%} {alarms}, median R² {median:.3f}")


def live(runs: int) -> None:
    """Routed studies. A bet never changes once placed, so the final record shows what every look saw.

    The model's door needs a series of fits, and is tried in a fifth of the studies.
    """
    rng = np.random.default_rng(0)
    for kind, draw in LABELS.items():
        by_questions, by_model = [], []
        for run in range(runs):
            y = draw(rng, PEOPLE)
            table = table_of(routed(rng, mixed_answers(rng, PEOPLE, QUESTIONS), y, ANSWERS_EACH), y)
            trainer = trainer_for(table)
            material = trainer.material
            sample = material.sample(material.cells, material.labelled, np.arange(QUESTIONS))
            wealth, _ = betting.place_bets(sample, stakes_of(table.questions))
            by_questions.append(wealth.max() >= 1 / QUESTIONS_FALSE_ALARM)
            if run % 5 == 0:
                predicted = look_forward(material, trainer.train).predicted
                by_model.append(
                    betting.wealth_of_predictions(predicted, y).max() >= 1 / betting.MODEL_FALSE_ALARM
                )
        print(f"{kind}: ever opened by questions {np.mean(by_questions):.1%}, model {np.mean(by_model):.1%}")


def returning(runs: int) -> None:
    """Half the answers come up to 200 arrivals late, rewriting earlier bets. A look every ten people."""
    rng = np.random.default_rng(0)
    alarms = []
    for draw in islice(cycle(LABELS.values()), runs):
        X, y = mixed_answers(rng, PEOPLE, 10), draw(rng, PEOPLE)
        due = np.arange(PEOPLE)[:, None] + rng.integers(200, size=X.shape) * (rng.random(X.shape) < 0.5)
        looks = (table_of(np.where(due < n, X, np.nan)[:n], y[:n]) for n in range(10, PEOPLE + 1, 10))
        alarms.append(any(questions_door(table, live=True).is_open for table in looks))
    print(f"the questions' door ever opened in {np.mean(alarms):.1%}")


def early(runs: int) -> None:
    """How soon a live study finds one real question, the fourth of ten."""
    rng = np.random.default_rng(0)
    for correlation in 0.5, 0.6, 0.7, 0.8:
        found = {}
        for people in 20, 30, 40, 60, 100:
            X = rng.normal(size=(runs, people, 10))
            y = correlation * X[..., 3] + rng.normal(0, (1 - correlation**2) ** 0.5, (runs, people))
            found[people] = np.mean(
                [questions_door(table, live=True).significant[3] for table in map(table_of, X, y)]
            )
        print(f"r = {correlation}:", ", ".join(f"{share:.0%} by {people}" for people, share in found.items()))


def power(_: int) -> None:
    """The verdict and the reported R² on public tables of 64 rows, against the R² on unseen rows."""
    rows = []
    for collection in COLLECTIONS:
        for trial in public_trials(collection, "paper"):
            fitted = run_cycle(table_of(trial.X, trial.y))
            result = fitted.result
            rows.append(
                (trial.r2(fitted.predict(trial.unseen_X)), result.skill.r2, result.verdict == "signal")
            )
    unseen, reported, signal = np.array(rows).T
    print(f"{len(rows)} tables: reported R² minus unseen R² {np.mean(reported - unseen):+.3f}")
    for low, high in (0.3, 1), (0.15, 0.3), (0, 0.15), (-2, 0):
        band = (low < unseen) & (unseen <= high)
        print(f"unseen R² {low} to {high}: signal in {signal[band].sum():.0f} of {band.sum()}")


def pruning(_: int) -> None:
    """R² on unseen rows of public tables, with pruning minus without."""
    for size in SIZES:
        changes, pruned = [], []
        for trial in (trial for collection in COLLECTIONS for trial in public_trials(collection, size)):
            trainer = trainer_for(table_of(trial.X, trial.y))
            material = trainer.material
            trained = trainer.train(material.labelled)
            columns = np.flatnonzero(material.answered_enough(material.labelled))
            whole = trainer.learner(material.sample(material.cells, material.labelled, columns))
            with_pruning = trial.r2(trained.fitted.predict(trial.unseen_X[:, trained.survivors.columns]))
            changes.append(with_pruning - trial.r2(whole.predict(trial.unseen_X[:, columns])))
            pruned.append(bool(trained.survivors.pruned))
        error = np.std(changes) / np.sqrt(len(changes))
        print(
            f"{size}: {np.mean(changes):+.4f} ± {error:.4f}; pruned in {sum(pruned)} of {len(pruned)} tables"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (noise, live, returning, early, power, pruning)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--runs", type=int, default=2000)
    chosen = parser.parse_args()
    parts[chosen.part](chosen.runs)
