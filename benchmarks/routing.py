"""What adaptive routing is worth, and whether a study stays honest under it, in live simulated surveys.

python -m benchmarks.routing worth | noise
"""

import argparse
import asyncio

import numpy as np

from benchmarks.crowds import LABELS, mixed_answers, truth_of
from benchmarks.tables import COLLECTIONS, Origin, read_origin
from hunchwork.simulation.plan import SurveyPlan
from hunchwork.simulation.report import Look
from hunchwork.simulation.survey import simulate_survey
from hunchwork.simulation.truth import HELD_BACK_SHARE, Truth
from hunchwork_modeler.engine.arrays import Floats

PEOPLE, QUESTIONS, MOST_REAL = 200, 57, 25
FEWEST_COLUMNS = 12


def among_useless(X: Floats, rng: np.random.Generator) -> Floats:
    """As in a crowd's study, most questions predict nothing: they are real columns, shuffled."""
    real = X[:, rng.permutation(X.shape[1])[:MOST_REAL]]
    useless = [rng.permutation(real[:, j % real.shape[1]]) for j in range(QUESTIONS - real.shape[1])]
    return rng.permutation(np.column_stack([real, *useless]), axis=1)


def compare(title: str, truths: dict[Origin, Truth], arms: list[tuple[str, int]]) -> None:
    print(f"\n{title}\n{'Held-back R²':26}" + "".join(f"{routing:>10} {each:2}" for routing, each in arms))
    scores = []
    for origin, truth in truths.items():
        people = min(PEOPLE, int(len(truth.outcomes) * (1 - HELD_BACK_SHARE)))
        plans = [SurveyPlan(people=people, routing=routing, patience=each, looks=1) for routing, each in arms]
        looks = [asyncio.run(simulate_survey(truth, plan)).looks[-1] for plan in plans]
        scores.append([(look.held_back_r2, look.r2) for look in looks])
        print(f"{origin.table:26}" + "".join(f"{look.held_back_r2:13.3f}" for look in looks), flush=True)
    for name, means in zip(("mean", "mean of the study's own"), np.mean(scores, axis=0).T, strict=True):
        print(f"{name:26}" + "".join(f"{mean:13.3f}" for mean in means))


def worth(collection: str) -> None:
    tables, rng = (
        {origin: read_origin(origin) for origin in COLLECTIONS[collection]},
        np.random.default_rng(0),
    )
    compare(
        f"{QUESTIONS} questions, most of them useless, by routing and replies a person",
        {origin: truth_of(among_useless(X, rng), y) for origin, (X, y) in tables.items()},
        [("adaptive", 8), ("random", 8), ("random", 24), ("random", 32)],
    )
    compare(
        f"The tables with {FEWEST_COLUMNS} columns or more, as they are",
        {origin: truth_of(X, y) for origin, (X, y) in tables.items() if X.shape[1] >= FEWEST_COLUMNS},
        [("adaptive", 3), ("random", 3), ("random", 9)],
    )


def noise_study(seed: int) -> list[Look]:
    rng = np.random.default_rng(seed)
    labels = list(LABELS.values())[seed % len(LABELS)](rng, 400)
    plan = SurveyPlan(people=120, patience=6, looks=5, seed=seed)
    return asyncio.run(simulate_survey(truth_of(mixed_answers(rng, 400, 30), labels), plan)).looks


def noise(count: int) -> None:
    studies = [noise_study(seed) for seed in range(count)]
    signals = sum(any(look.verdict == "signal" for look in looks) for looks in studies)
    findings = sum(any(look.significant_questions for look in looks) for looks in studies)
    own = np.array([looks[-1].r2 for looks in studies])
    held_back = np.mean([looks[-1].held_back_r2 for looks in studies])
    print(f"Of {count} studies of pure noise, {signals} ever said signal and {findings} ever had a finding.")
    print(f"Own R² at the end: mean {own.mean():.3f}, 95th percentile {np.percentile(own, 95):.3f}.")
    print(f"Held-back R² at the end: mean {held_back:.3f}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["worth", "noise"])
    parser.add_argument("--tables", choices=COLLECTIONS, default="reserved")
    parser.add_argument("--studies", type=int, default=150, help="how many studies of noise")
    chosen = parser.parse_args()
    worth(chosen.tables) if chosen.what == "worth" else noise(chosen.studies)
