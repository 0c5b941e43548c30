"""Score stored predictions with any scikit-learn scorer."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from metafeatures.arrays import Integers, Matrix
from metafeatures.automl.problem import Problem
from metafeatures.errors import InputError
from metafeatures.learners.scoring import resolve_scorer

DEFAULTS = {"classification": "accuracy", "regression": "neg_root_mean_squared_error"}
SERVED_BY_SQUARED_ERROR = {
    *DEFAULTS.values(),
    *("auc", "roc_auc", "roc_auc_ovr", "roc_auc_ovo", "neg_brier_score"),
    *("closeness", "r2", "neg_mean_squared_error"),
}
"""True probabilities or means are best by these, and squared error finds them with less noise."""


class Metric:
    """The user's metric on the validation ``rows``; higher is better.

    A named metric sees classes as 0, 1 and so on, so that the last is the positive one.
    """

    def __init__(self, metric: Any, problem: Problem, rows: Integers) -> None:
        metric = DEFAULTS[problem.task] if metric is None else metric
        is_named = isinstance(metric, str)
        self.name = metric if is_named else getattr(metric, "__name__", repr(metric))
        self.follows_squared_error = is_named and metric in SERVED_BY_SQUARED_ERROR
        self.ideal = problem.ideal_response(rows)
        self._scorer = resolve_scorer(metric, problem.task)
        self._X = None if is_named else problem.X.iloc[rows]
        self._y = (problem.y if is_named else problem.labels)[rows]
        self._classes = problem.classes
        if is_named and problem.classes is not None:
            self._classes = np.arange(len(problem.classes))

    def __call__(self, response: Matrix) -> float:
        if self._classes is None:
            model = _Regressor(response)
        else:
            model = _Classifier(response, self._classes, self.ideal.any(axis=0))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return float(self._scorer(model, self._X, self._y))

    def check(self, response: Matrix) -> float:
        """The score of a harmless response, or an error if the metric does not suit the task."""
        try:
            return self(response)
        except Exception as error:
            hint = "" if self._X is None else " Give a name, or a scorer(estimator, X, y)."
            hint = " For more than two classes, use 'auc'." if self.name == "roc_auc" else hint
            cause = str(error).rstrip(".")
            raise InputError(f"Cannot score this target by {self.name}: {cause}.{hint}") from error

    def squared_error(self, response: Matrix) -> float:
        return float(np.square(response - self.ideal).sum(axis=1).mean())


class _Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(self, response: Matrix) -> None:
        self.response = response

    def predict(self, X: object) -> NDArray[Any]:
        return self.response[:, 0]


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Scorers of probabilities want a column for just the classes that are ``present``."""

    def __init__(self, response: Matrix, classes: NDArray[Any], present: Any) -> None:
        self.response, self.classes = response, classes
        self.present = present if present.sum() > 1 else np.ones_like(present)
        self.classes_ = classes[self.present]

    def predict(self, X: object) -> NDArray[Any]:
        return np.asarray(self.classes[self.response.argmax(axis=1)])

    def predict_proba(self, X: object) -> Matrix:
        kept = self.response[:, self.present] + 1e-15
        return np.asarray(kept / kept.sum(axis=1, keepdims=True))
