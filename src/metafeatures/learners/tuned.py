"""A scikit-learn estimator whose regularisation is chosen on held-out rows."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from metafeatures.arrays import Matrix
from metafeatures.learners.base import Learner

MAX_TUNING_ROWS = 4000


class Tuned(Learner):
    """Tries the `values` of a `parameter` in turn, until the held-out squared error rises.

    The values go from the most regularised model to the least. With none, `estimator` is fitted as
    it is. The fitted model is `estimator_`.
    """

    def __init__(
        self,
        task: str,
        estimator: Any,
        parameter: str = "",
        values: Sequence[float] = (),
        seed: int = 0,
    ) -> None:
        super().__init__(task, seed)
        self.estimator = estimator
        self.parameter = parameter
        self.values = values

    def _fit(self, X: Matrix, y: NDArray[Any]) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "Only one sample|The number of unique classes")
            settings = {self.parameter: self._best_value(X, y)} if self.values else {}
            self.estimator_ = self._fitted(settings, X, y)

    def _respond(self, X: Matrix) -> Matrix:
        return self._response(self.estimator_, X)

    def _best_value(self, X: Matrix, y: NDArray[Any]) -> float:
        splits = [(train, test[:MAX_TUNING_ROWS]) for train, test in self._tuning_splits(X, y)]
        best, least = self.values[-1], np.inf
        for value in self.values if splits else ():
            error = 0.0
            for train, test in splits:
                model = self._fitted({self.parameter: value}, X[train], y[train])
                error += np.square(self._response(model, X[test]) - self._ideal(y[test])).sum()
            if error > least:
                break
            best, least = value, error
        return best

    def _fitted(self, settings: dict[str, float], X: Matrix, y: NDArray[Any]) -> Any:
        if "n_neighbors" in settings:
            settings = {"n_neighbors": min(settings["n_neighbors"], len(y))}
        return clone(self.estimator).set_params(**settings).fit(X, y)

    def _response(self, model: Any, X: Matrix) -> Matrix:
        if not self._n_classes:
            return np.asarray(model.predict(X))[:, None]
        response = np.zeros((len(X), self._n_classes))
        response[:, model.classes_] = model.predict_proba(X)
        return response


def logistic_regression(alpha: float, **settings: Any) -> LogisticRegression:
    """scikit-learn's, with a ridge penalty of `alpha`. Before version 1.10 it took `C=1/alpha`."""
    has_alpha = "alpha" in LogisticRegression().get_params()
    return LogisticRegression(**({"alpha": alpha} if has_alpha else {"C": 1 / alpha}) | settings)


class Logistic(BaseEstimator):  # type: ignore[misc]
    """`logistic_regression`, as an estimator whose `alpha` can be tuned."""

    def __init__(self, alpha: float = 1.0, max_iter: int = 200, tol: float = 1e-4) -> None:
        self.alpha = alpha
        self.max_iter = max_iter
        self.tol = tol

    def fit(self, X: Matrix, y: NDArray[Any]) -> Self:
        self.model_ = logistic_regression(self.alpha, max_iter=self.max_iter, tol=self.tol)
        self.classes_ = self.model_.fit(X, y).classes_
        return self

    def predict_proba(self, X: Matrix) -> Matrix:
        return np.asarray(self.model_.predict_proba(X))

    def predict(self, X: Matrix) -> NDArray[Any]:
        return np.asarray(self.model_.predict(X))
