"""Cross-validate a few ways of encoding the user's own table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.dataset import Dataset
from metafeatures.errors import InputError
from metafeatures.learners import cross_validated_scores, learner_panel

N_SPLITS = 5
MIN_ROWS = 20
# The panel's classifier and regressor that stand for a family when encoders are tried.
_STAND_INS = {
    "forest": ("random_forest", "random_forest"),
    "boosting": ("boosting", "boosting"),
    "linear": ("logistic", "ridge"),
    "knn": ("knn", "knn"),
}


def score_candidates(
    data: Dataset, encoders: Mapping[str, Any], learner: Any, metric: str
) -> "pd.Series[float]":
    """Each encoder's score on the same folds of ``data.sample``, with an estimator or a family."""
    X, y = data.sample.frame, data.sample.target
    is_regression = data.task == "regression"
    if not is_regression:  # A class that is absent from some folds cannot be scored in them.
        common = np.bincount(y)[y] >= N_SPLITS
        X, y = X[common], data.sample.classes[y[common]]
    if len(y) < MIN_ROWS or len(set(y)) == 1:
        raise InputError(
            f"Trying encoders needs {MIN_ROWS} rows and a target that varies. Classes of fewer "
            f"than {N_SPLITS} rows do not count."
        )
    learners = {"own": learner}
    if isinstance(learner, str):
        panel = learner_panel(data.task, seed=data.seed)
        families = [learner] if learner in _STAND_INS else _STAND_INS
        learners = {family: panel[_STAND_INS[family][is_regression]] for family in families}
    scoring = "closeness" if is_regression else metric
    settings: dict[str, Any] = {"n_splits": N_SPLITS, "n_repeats": 1, "seed": data.seed}
    scores = {
        name: cross_validated_scores(
            X, y, learners, task=data.task, scoring=scoring, encoder=encoder, **settings
        )
        .iloc[0]
        .mean()
        for name, encoder in encoders.items()
    }
    return pd.Series(scores, name=scoring)
