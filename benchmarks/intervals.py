"""How often 90% intervals cover unseen rows, and their Winkler score over intervals from the labels alone.

Also how far the probabilities of a yes/no outcome lie from how often they come true.

python -m benchmarks.intervals [--tables development] [--studies FOLDER]
"""

import numpy as np
from scipy import stats

from benchmarks.tables import Trial, options, trials_by_name
from hunchwork import CrowdRegressor
from hunchwork_modeler.engine.arrays import Floats

CONFIDENCE = 0.9
TAILS = np.array([1 - CONFIDENCE, 1 + CONFIDENCE]) / 2


def labels_only(y: Floats) -> dict[str, Floats]:
    return {
        "Student's t": y.mean() + stats.t.ppf(TAILS, len(y) - 1) * y.std(ddof=1) * np.sqrt(1 + 1 / len(y)),
        "percentiles": np.quantile(y, TAILS),
        "order statistics": np.quantile(y, TAILS, method="weibull"),
    }


def misses(bounds: Floats, y: Floats) -> Floats:
    """How far each outcome lies outside its interval."""
    return np.abs(y - np.clip(y, *bounds.T))


def winkler(bounds: Floats, y: Floats) -> float:
    """Width plus a charge for misses, in standard deviations of the outcome so that tables can be pooled."""
    return float((np.diff(bounds).mean() + 2 / (1 - CONFIDENCE) * misses(bounds, y).mean()) / y.std())


def report(name: str, trials: list[Trial]) -> None:
    covered, ours, theirs = [], [], []
    for trial in trials:
        bounds = CrowdRegressor().fit(trial.X, trial.y).predict_interval(trial.unseen_X, CONFIDENCE)
        covered.extend(misses(bounds, trial.unseen_y) == 0)
        ours.append(winkler(bounds, trial.unseen_y))
        theirs.append({kind: winkler(each, trial.unseen_y) for kind, each in labels_only(trial.y).items()})
    ratios = [f"{sum(ours) / sum(each[kind] for each in theirs):.2f}× {kind}" for kind in theirs[0]]
    print(f"{name}: covers {np.mean(covered):.1%}; Winkler score {', '.join(ratios)}", flush=True)


def report_probabilities(trials: list[Trial]) -> None:
    """For the question "is the outcome in its top third?", pooled in ten bands of probability."""
    said, came_true = [], []
    for trial in trials:
        cut = np.quantile(trial.unseen_y, 2 / 3)
        said.extend(CrowdRegressor().fit(trial.X, trial.y > cut).predict(trial.unseen_X))
        came_true.extend(trial.unseen_y > cut)
    gaps = np.bincount(np.multiply(said, 10).astype(int), np.subtract(said, came_true))
    print(f"    yes/no: expected calibration error {np.abs(gaps).sum() / len(said):.3f}", flush=True)


if __name__ == "__main__":
    for name, trials in trials_by_name(options(__doc__).parse_args()):
        report(name, trials)
        report_probabilities(trials)
