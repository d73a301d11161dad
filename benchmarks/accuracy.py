"""R² on unseen rows, beside off-the-shelf models, and how close the reported R² comes to it.

python -m benchmarks.accuracy [--tables development] [--studies FOLDER]
"""

import warnings

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, StandardScaler

from benchmarks.tables import Trial, options, trials_by_name
from hunchwork import CrowdRegressor

BASELINES = {
    "least squares on zeros": make_pipeline(SimpleImputer(strategy="constant"), LinearRegression()),
    "boosting": HistGradientBoostingRegressor(),
    "shallow boosting": HistGradientBoostingRegressor(
        learning_rate=0.06, max_iter=60, max_depth=3, min_samples_leaf=3
    ),
    "forest": RandomForestRegressor(max_features=0.5, random_state=0),
    "ridge on ranks": make_pipeline(
        QuantileTransformer(), SimpleImputer(), StandardScaler(), RidgeCV(np.geomspace(0.1, 10_000, 20))
    ),
}


def mean_r2(model: BaseEstimator, trials: list[Trial]) -> float:
    return float(
        np.mean([each.r2(clone(model).fit(each.X, each.y).predict(each.unseen_X)) for each in trials])
    )


def report(name: str, trials: list[Trial]) -> None:
    models = [CrowdRegressor().fit(each.X, each.y) for each in trials]
    real = np.array(
        [each.r2(model.predict(each.unseen_X)) for model, each in zip(models, trials, strict=True)]
    )
    reported = np.array([model.skill_ for model in models])
    rivals = {rival: mean_r2(model, trials) for rival, model in BASELINES.items()}
    ratio = real.mean() / max(rivals.values())
    print(f"{name}, {len(trials)} tables: R² {real.mean():.3f}, {ratio:.2f}× the best of")
    print("   ", ", ".join(f"{rival} {r2:.3f}" for rival, r2 in rivals.items()))
    print(f"    reported R² minus R² on unseen rows: {np.mean(reported - real):+.3f}", flush=True)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "n_quantiles")
    for name, trials in trials_by_name(options(__doc__).parse_args()):
        report(name, trials)
