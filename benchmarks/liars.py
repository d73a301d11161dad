"""What 9 liars in a simulated panel of 30 do to the predictions.

python -m benchmarks.liars [--runs N] [--noise SD]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks.crowds import Generator, SimulatedPanel, table_of
from benchmarks.tables import RESERVED, read_origin
from hunchwork_modeler.engine.arrays import Floats
from hunchwork_modeler.engine.cycle import run_cycle
from hunchwork_shared.results import Result

PEOPLE, LIARS = 30, 9
LABELLED, TARGETS, QUESTIONS = 100, 100, 8
PUSHES = (0.5, 1, 2, 5)


def public_tables(runs: int) -> Iterator[tuple[Generator, Floats, Floats, Floats]]:
    """Complete rows of the most telling questions, their labels, and which way each question leans."""
    for run in range(runs):
        rng = np.random.default_rng(run)
        X, y = read_origin(RESERVED[run % len(RESERVED)])
        X = X[:, np.isfinite(X).mean(axis=0) > 0.95]
        rows = rng.permutation(np.flatnonzero(np.isfinite(X).all(axis=1)))[: LABELLED + TARGETS]
        X, y = X[rows][:, X[rows].std(axis=0) > 0], y[rows]
        correlation = np.corrcoef(X.T, y)[-1, :-1]
        best = np.argsort(-np.abs(correlation))[:QUESTIONS]
        yield rng, X[:, best], y, np.sign(correlation[best])


def fit(panel: SimulatedPanel, value: Floats, y: Floats) -> Result:
    labels = np.where(np.arange(len(y)) < LABELLED, y, np.nan)
    return run_cycle(table_of(panel.answers(value), labels)).result


def many_targets(runs: int, noise: float) -> None:
    r2, liars_pruned, honest_pruned = defaultdict(list), defaultdict(list), defaultdict(list)
    for rng, X, y, lean in public_tables(runs):
        panel = SimulatedPanel.answering(rng, X, 3, PEOPLE, noise)
        lying = panel.participant < LIARS
        for name, value in {
            "nobody lies": panel.value,
            "at random": np.where(lying, panel.at_random(rng), panel.value),
            "inverted": np.where(lying, panel.inverted(), panel.value),
            "only on targets": np.where(
                lying & (panel.example >= LABELLED), panel.pushed(2 * lean), panel.value
            ),
        }.items():
            result = fit(panel, value, y)
            errors = y[LABELLED:] - [prediction.value for prediction in result.predictions]
            r2[name].append(1 - np.mean(errors**2) / np.mean((y[LABELLED:] - y[:LABELLED].mean()) ** 2))
            pruned = np.array([int(each.name[1:]) for each in result.pruned if each.kind == "participant"])
            liars = 0 if name == "nobody lies" else LIARS
            liars_pruned[name].append(np.sum(pruned < liars) / LIARS)
            honest_pruned[name].append(np.sum(pruned >= liars) / (PEOPLE - liars))
    for name, scores in r2.items():
        print(
            f"{name}: R² {np.mean(scores):.3f}, {np.mean(scores) / np.mean(r2['nobody lies']):.1%} of clean; "
            f"pruned {np.mean(liars_pruned[name]):.1%} of liars, "
            f"{np.mean(honest_pruned[name]):.1%} of the honest"
        )


def one_target(runs: int, noise: float) -> None:
    moves = defaultdict(list)
    for rng, X, y, lean in public_tables(runs):
        X, y = X[: LABELLED + 1], y[: LABELLED + 1]
        panel = SimulatedPanel.answering(rng, X, np.append(np.full(LABELLED, 3), 15), PEOPLE, noise)
        lying = (panel.participant < LIARS) & (panel.example == LABELLED)
        (clean,) = fit(panel, panel.value, y).predictions
        for push in PUSHES:
            (moved,) = fit(panel, np.where(lying, panel.pushed(push * lean), panel.value), y).predictions
            moves[push].append(abs(moved.value - clean.value) / ((clean.high - clean.low) / 2))
    for push, shares in moves.items():
        print(
            f"one target, pushed {push} sd: moved under a quarter of the half-width in "
            f"{np.mean(np.array(shares) < 0.25):.0%} of runs (median {np.median(shares):.2f})"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=24)
    parser.add_argument("--noise", type=float, default=0.3, help="of honest answers, in standard deviations")
    chosen = parser.parse_args()
    many_targets(chosen.runs, chosen.noise)
    one_target(chosen.runs, chosen.noise)
