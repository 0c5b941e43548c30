"""What the panel's learners share: they take a matrix, and tune themselves on held-out rows."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from metafeatures.arrays import Matrix
from metafeatures.dataset.copies import group_copies
from metafeatures.learners.folds import Split, make_splits

ONE_SPLIT_FROM = 1500
"""From this many rows, a fifth of them is enough to tune on. Smaller tables get three folds."""


class Learner(BaseEstimator):  # type: ignore[misc]
    """A classifier or a regressor, as `task` says.

    Subclasses see classes as 0, 1 and so on, and a quantity with mean 0 and unit spread: penalties
    assume that, and trees lose splits under a large offset. Their *response* has a column for the
    probability of each class, or one for the quantity.
    """

    def __init__(self, task: str, seed: int = 0) -> None:
        self.task = task
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        if self._classifies():
            codes, classes = pd.factorize(np.ravel(y), sort=True)
            self.classes_, self._n_classes = np.asarray(classes), len(classes)
            target = codes
        else:
            numbers = np.ravel(y).astype(float)
            self._centre, self._spread, self._n_classes = numbers.mean(), numbers.std() or 1.0, 0
            target = (numbers - self._centre) / self._spread
        self._is_constant = np.ptp(target) == 0 or not np.ptp(X, axis=0).any()
        self._prior = self._ideal(target).mean(axis=0)
        if not self._is_constant:
            self._fit(X, target)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        response = self._checked_response(X)
        if self._classifies():
            return np.asarray(self.classes_[response.argmax(axis=1)])
        return np.asarray(response[:, 0] * self._spread + self._centre)

    def _classifies(self) -> bool:
        return self.task == "classification"

    @available_if(_classifies)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Matrix:
        return self._checked_response(X)

    def score(self, X: Any, y: Any) -> float:
        """Accuracy or R², as in scikit-learn."""
        return float((accuracy_score if self._classifies() else r2_score)(y, self.predict(X)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self._classifies():
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags

    def _fit(self, X: Matrix, y: NDArray[Any]) -> None:
        raise NotImplementedError

    def _respond(self, X: Matrix) -> Matrix:
        raise NotImplementedError

    def _checked_response(self, X: Any) -> Matrix:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return np.tile(self._prior, (len(X), 1)) if self._is_constant else self._respond(X)

    def _ideal(self, y: NDArray[Any]) -> Matrix:
        """The response of a learner that is always right."""
        return np.eye(self._n_classes)[y] if self._n_classes else y[:, None]

    def _tuning_splits(self, X: Matrix, y: NDArray[Any], *, single: bool = False) -> list[Split]:
        """Splits whose training rows have something to learn. A tiny table may have none."""
        single |= len(y) >= ONE_SPLIT_FROM
        splits = make_splits(
            y,
            group_copies([*X.T, y]),
            stratified=self._classifies(),
            n_splits=5 if single else 3,
            seed=self.seed,
        )
        usable = [(train, test) for train, test in splits if len(train) > 5 and np.ptp(y[train])]
        return usable[:1] if single else usable
