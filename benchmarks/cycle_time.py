"""Processor time of a whole cycle on one thread, over a 10-fold cross-validation of default boosting.

python -m benchmarks.cycle_time [--studies FOLDER] [--long]
"""

import argparse
import resource
import time

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from benchmarks.tables import Trial, add_studies_option, real_study, synthetic
from hunchwork import CrowdRegressor
from hunchwork_modeler.engine.arrays import Floats


def boosting(X: Floats, y: Floats) -> float:
    """Only its fits and predictions are timed."""
    spent = 0.0
    for fold in range(10):
        trial = Trial.split(X, y, np.arange(len(y)) % 10 == fold)
        start = time.process_time()
        HistGradientBoostingRegressor().fit(trial.X, trial.y).predict(trial.unseen_X)
        spent += time.process_time() - start
    return spent


def cycle(X: Floats, y: Floats) -> float:
    start = time.process_time()
    CrowdRegressor().fit(X, y)
    return time.process_time() - start


def compare(name: str, X: Floats, y: Floats, repeats: int = 1) -> None:
    ours, theirs = np.median([(cycle(X, y), boosting(X, y)) for _ in range(repeats)], axis=0)
    print(f"{name}: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f}×", flush=True)


def growth() -> None:
    short, long = (cycle(*synthetic(examples, 200, filled=0.2)) for examples in (10_000, 100_000))
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"100,000 × 200: {long:.1f} s against {short:.1f} s for 10,000, {long / short:.1f}×")
    print(f"peak memory: {peak_gb:.2f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add_studies_option(parser)
    parser.add_argument("--long", action="store_true", help="also time 10,000 and 100,000 rows")
    chosen = parser.parse_args()
    with threadpool_limits(1):
        compare("64 × 57", *synthetic(64, 57, filled=0.55), repeats=9)
        if chosen.studies:
            compare("energy", *real_study(chosen.studies, "energy"))
        compare("2,000 × 300", *synthetic(2000, 300, filled=0.2))
        if chosen.long:
            growth()
