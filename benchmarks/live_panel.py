"""Liars and small groups in live simulated panels: the real scheduler, votes, fold and modeler.

python -m benchmarks.live_panel liars | push | small [--seeds N]
"""

import argparse
import asyncio
from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd

from benchmarks.crowds import truth_of
from benchmarks.tables import RESERVED, Origin, read_origin
from hunchwork.simulation.panel import simulate_panel
from hunchwork.simulation.plan import Lie, PanelPlan
from hunchwork.simulation.report import Report
from hunchwork.simulation.truth import Truth

CARS = Origin("modeldata/car_prices", "Price")
TABLES = (CARS, *RESERVED[::2])
QUESTIONS = 6
LIARS = 9 / 30
PUSHES = (0.5, 1, 2, 5)


def plausible(origin: Origin) -> Truth:
    """People propose what they expect to matter: the columns most correlated with the outcome."""
    X, y = read_origin(origin)
    return truth_of(X[:, pd.DataFrame(X).corrwith(pd.Series(y)).abs().nlargest(QUESTIONS).index], y)


def panels(seeds: int, **size: int) -> Iterator[tuple[Origin, Truth, PanelPlan]]:
    for origin in TABLES:
        for seed in range(seeds):
            yield origin, plausible(origin), PanelPlan(seed=seed, **size)


def run(truth: Truth, plan: PanelPlan, **habits: float | Lie) -> Report:
    return asyncio.run(simulate_panel(truth, replace(plan, habits=replace(plan.habits, **habits))))


def r2_on_targets(truth: Truth, report: Report, plan: PanelPlan) -> float:
    """Against the table's mean. A panel that predicts nothing scores 0."""
    if len(report.panel.targets) < plan.targets:
        return 0.0
    actual, predicted = np.array([(each.actual, each.value) for each in report.panel.targets]).T
    return 1 - np.sum((actual - predicted) ** 2) / np.sum((actual - truth.outcomes.mean()) ** 2)


def liars(seeds: int) -> None:
    rows = []
    for origin, truth, plan in panels(seeds, people=30, examples=60, targets=20, looks=4):
        for lie in ("none", *get_args(Lie)):
            report = run(truth, plan) if lie == "none" else run(truth, plan, liars=LIARS, lie=lie)
            rows.append(
                {
                    "table": origin.table,
                    "lie": lie,
                    "targets' R²": r2_on_targets(truth, report, plan),
                    "held-back R²": report.looks[-1].held_back_r2 or 0,
                    "honest pruned": report.panel.honest_pruned / (plan.people - report.panel.liars),
                    "liars pruned": report.panel.liars_pruned / (report.panel.liars or 1),
                    "finished": report.panel.ending == "size",
                    "tasks": report.panel.tasks,
                }
            )
    runs = pd.DataFrame(rows)
    print(runs.pivot_table(["targets' R²", "held-back R²"], "table", "lie", sort=False).round(2).to_string())
    means = runs.drop(columns="table").groupby("lie", sort=False).mean()
    for score in ("targets' R²", "held-back R²"):
        means[f"share of clean {score}"] = means[score] / means[score]["none"]
    print(means.round(3).T.to_string())


def push(seeds: int) -> None:
    moves, pruned = [], 0
    for _, truth, plan in panels(seeds, people=30, examples=30, looks=3):
        honest = run(truth, plan).panel
        clean, pruned = honest.targets[0], pruned + honest.honest_pruned
        pushed = [run(truth, plan, liars=LIARS, lie="targets", push=size).panel.targets[0] for size in PUSHES]
        moves.append([abs(each.value - clean.value) / ((clean.high - clean.low) / 2) for each in pushed])
    print(f"With no liars, {pruned} of {30 * len(moves)} people are pruned.")
    print(f"How far one target's prediction moves, in clean half-widths, over {len(moves)} panels")
    for size, moved in zip(PUSHES, np.transpose(moves), strict=True):
        print(
            f"Push {size:>3} SD: under a quarter in {np.sum(moved < 0.25)} ({np.mean(moved < 0.25):.0%}), "
            f"median {np.median(moved):.3f}, largest {moved.max():.3f}"
        )


def small(seeds: int) -> None:
    finished = [
        run(truth, plan).panel.ending == "size"
        for _, truth, plan in panels(seeds, people=5, examples=24, looks=3)
    ]
    print(f"Five honest people reach the planned size in {sum(finished)} of {len(finished)} panels.")
    plans = [PanelPlan(people=7, examples=24, looks=3, seed=seed) for seed in range(len(finished))]
    reports = [run(plausible(CARS), plan) for plan in plans]
    cars = [report.panel for report in reports]
    priced = sum(each.ending == "size" for each in cars)
    covered = sum(target.low <= target.actual <= target.high for each in cars for target in each.targets)
    print(
        f"Seven people price a car in {priced} of {len(cars)} panels, with "
        f"{np.mean([each.tasks / 7 for each in cars]):.0f} tasks each "
        f"(the busiest: {max(each.most_tasks_for_one for each in cars)}). "
        f"Held-back R²: {np.mean([report.looks[-1].held_back_r2 for report in reports]):.2f}. "
        f"The interval holds the price in {covered}."
    )


if __name__ == "__main__":
    measures = {"liars": liars, "push": push, "small": small}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("--seeds", type=int, default=3, help="runs for each table")
    chosen = parser.parse_args()
    measures[chosen.what](chosen.seeds)
