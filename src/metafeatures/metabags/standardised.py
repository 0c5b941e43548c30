"""What this package's own regressors share."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from metafeatures.arrays import Matrix, Vector
from metafeatures.metabags.rowwise import Scale


class StandardisedRegressor(RegressorMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A regressor of numbers without missing cells, on standardised inputs and target."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        y = y.astype(float)
        self.input_scale_, self.target_scale_ = Scale.of(X), Scale.of(y)
        self._fit(self.input_scale_.apply(X), self.target_scale_.apply(y))
        return self

    def predict(self, X: Any) -> Vector:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return self.target_scale_.undo(self._predict(self.input_scale_.apply(X)))

    @abstractmethod
    def _fit(self, X: Matrix, y: Vector) -> None: ...

    @abstractmethod
    def _predict(self, X: Matrix) -> Vector: ...
