"""The search spaces and the portfolio of mlr3automl (Hanf, Binder and Bischl, 2021)."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Self

from scipy.stats import loguniform, randint, uniform
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVR

from metafeatures.automl.models.base import Estimator, Fitting
from metafeatures.automl.models.boosting import XGBoost
from metafeatures.automl.space import PREPROCESSING, Configuration, Learner, prefixed
from metafeatures.dataset import Task
from metafeatures.learners.forests import forest
from metafeatures.learners.tuned import logistic_regression

STABILITY = {
    "imputation": "histogram",
    "encoding": "impact",
    "scaling": "none",
    "new_levels": "sampled",
}
_FULL = {name: [choice] for name, choice in STABILITY.items()} | {
    "imputation": ["mean", "median", "histogram"],
    "encoding": ["impact", "one_hot"],
    "pca": [None, None, 0.9, 0.99],
}
_ANY_BOOSTER = {
    "booster": ["gbtree", "gblinear", "dart"],
    "rounds": randint(1, 1001),
    "eta": loguniform(1e-4, 1),
    "alpha": loguniform(1e-11, 1e-2),
    "lambda": loguniform(1e-11, 1e-2),
}
_TREE_BOOSTER = {
    "subsample": uniform(0.1, 0.9),
    "colsample_bytree": uniform(0.5, 0.5),
    "colsample_bylevel": uniform(0.5, 0.5),
    "max_depth": randint(3, 21),
    "min_child_weight": randint(1, 21),
    "gamma": loguniform(1e-4, 100),
}
_DART = {
    "rate_drop": loguniform(1e-11, 1),
    "sample_type": ["uniform", "weighted"],
    "normalize_type": ["tree", "forest"],
}
_SOLVERS: dict[str, dict[str, dict[str, Any]]] = {
    "classification": {
        "l2_primal": {},
        # scikit-learn 1.8 moved the choice of penalty to l1_ratio.
        "l1": {"penalty": "l1"}
        if LogisticRegression().get_params().get("penalty") == "l2"
        else {"l1_ratio": 1},
        "l2_dual": {"dual": True},
    },
    "regression": {
        "l2_primal": {"loss": "squared_epsilon_insensitive", "dual": False},
        "l2_dual": {"loss": "squared_epsilon_insensitive", "dual": True},
        "l1_dual": {"loss": "epsilon_insensitive", "dual": True},
    },
}


class _Ranger(Estimator):
    """A forest with ranger's defaults, which tries ``columns ** exponent`` columns at a split."""

    def __init__(self, task: Task, /, exponent: float = 0.5, **settings: Any) -> None:
        defaults: dict[str, Any] = {"n_estimators": 500, "bootstrap": True, "random_state": None}
        defaults |= {"min_samples_leaf": 1, "min_samples_split": 6 if task == "regression" else 2}
        super().__init__(forest(task, **defaults | settings))
        self.exponent = exponent

    def fit(self, fitting: Fitting) -> Self:
        self.estimator.set_params(max_features=max(1, int(fitting.X.shape[1] ** self.exponent)))
        return super().fit(fitting)


def _liblinear(task: Task, /, solver: str = "l2_primal", **settings: Any) -> Estimator:
    settings |= _SOLVERS[task][solver]
    if task == "regression":
        return Estimator(LinearSVR(**{"epsilon": 0.1} | settings))
    model = logistic_regression(1 / settings.pop("C", 1.0), solver="liblinear", **settings)
    return Estimator(OneVsRestClassifier(model))


def _booster_takes(name: str, settings: Mapping[str, Any]) -> bool:
    booster = settings.get("booster", "gbtree")
    return (
        booster == "dart" if name in _DART else booster != "gblinear" or name not in _TREE_BOOSTER
    )


def learners(task: Task) -> dict[str, Learner]:
    forests = {"exponent": uniform(0.1, 0.8), "extra_trees": [False, True]}
    linear = {"C": loguniform(2**-10, 2**3), "solver": list(_SOLVERS[task])}
    found = {
        "forest": Learner(partial(_Ranger, task), forests),
        "boosting": Learner(XGBoost, _ANY_BOOSTER | _TREE_BOOSTER | _DART, applies=_booster_takes),
        "linear": Learner(partial(_liblinear, task), linear),
    }
    return {name: replace(learner, preprocessing=_FULL) for name, learner in found.items()}


def portfolio() -> list[tuple[Configuration, float]]:
    """Each configuration after the constant predictor, with its share of the rows."""
    entries: list[tuple[str, float, dict[str, Any]]] = [
        ("linear", 1, {"solver": "l2_primal", "C": 2}),
        ("forest", 0.1, {"exponent": 0.5}),
        ("forest", 0.33, {"exponent": 0.5}),
        ("boosting", 1, {"booster": "gbtree", "rounds": 100, "subsample": 0.1}),
        ("boosting", 1, {"booster": "gbtree", "rounds": 100, "subsample": 0.33}),
        ("forest", 1, {"exponent": 0.3}),
        ("boosting", 1, {"booster": "gbtree", "rounds": 100, "subsample": 1}),
    ]
    preprocessing = prefixed(PREPROCESSING, STABILITY | {"imputation": "mean"})
    return [
        ({"learner": name} | prefixed(name, settings) | preprocessing, share)
        for name, share, settings in entries
    ]
