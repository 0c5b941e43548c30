"""Small learners that stand for the four kinds, in trials and in the reference's track."""

from functools import lru_cache
from typing import Any

from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from metafeatures.encoders.names import ANY_LEARNER
from metafeatures.learners.boosting import Boosting
from metafeatures.learners.forests import forest
from metafeatures.learners.preprocessing import on_standard_target

N_TREES, N_ROUNDS = 20, 30
_BOOSTING = {"learning_rate": 0.2, "max_bin": 63, "feature_fraction_bynode": 1.0}
_MARKS = {
    "forest": ("RandomForest", "ExtraTrees", "XGBRF"),
    "boosting": ("Boosting", "LGBM", "XGB", "CatBoost"),
    "linear": ("sklearn.linear_model", "LinearSV", "LinearDiscriminant"),
    "knn": ("KNeighbors", "RadiusNeighbors"),
}


@lru_cache(maxsize=8)
def stand_ins(task: str, seed: int) -> dict[str, Any]:
    """An unfitted learner of each kind. Clone one before fitting it."""
    is_regression, trees = task == "regression", forest(task, seed=seed, n_estimators=N_TREES)
    neighbours = KNeighborsRegressor if is_regression else KNeighborsClassifier
    return {
        "forest": on_standard_target(trees) if is_regression else trees,
        "boosting": Boosting(task, seed, N_ROUNDS, _BOOSTING),
        "linear": Ridge() if is_regression else LogisticRegression(tol=3e-4),
        "knn": neighbours(10, weights="distance", algorithm="brute"),
    }


def learner_kind(learner: Any) -> Any:
    """The kind of an estimator, or of a pipeline's last step. A name is returned as it is."""
    if not hasattr(learner, "fit"):
        return learner
    while hasattr(learner, "steps"):
        learner = learner.steps[-1][1]
    lineage = " ".join(f"{base.__module__}.{base.__name__}" for base in type(learner).__mro__)
    found = (kind for kind, marks in _MARKS.items() if any(mark in lineage for mark in marks))
    return next(found, ANY_LEARNER)
