"""Support vector regression whose cost is linear in the rows."""

import numpy as np
from scipy.linalg import solve
from sklearn.svm import SVR

from metafeatures.arrays import Matrix, Vector
from metafeatures.metabags.checks import check_counts
from metafeatures.metabags.rowwise import blocks, row_dot, sample, squared_distances
from metafeatures.metabags.standardised import StandardisedRegressor


class SupportVectorRegressor(StandardisedRegressor):
    """scikit-learn's ``SVR`` with a Gaussian kernel, on standardised inputs and target.

    Above ``max_rows``, a sample of that size chooses the support vectors, and their coefficients
    are then fitted to all the rows, by least squares with the same penalty.
    """

    def __init__(
        self, C: float = 3.0, *, epsilon: float = 0.1, max_rows: int = 2000, seed: int = 0
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.max_rows = max_rows
        self.seed = seed

    def _fit(self, X: Matrix, y: Vector) -> None:
        check_counts(self, max_rows=1, seed=0)
        rows = sample(len(y), self.max_rows, self.seed)
        self.gamma_ = 1 / X.shape[1]
        machine = SVR(C=self.C, epsilon=self.epsilon, gamma=self.gamma_).fit(X[rows], y[rows])
        self.support_by_column_ = np.ascontiguousarray(machine.support_vectors_.T)
        self.dual_coef_, self.intercept_ = machine.dual_coef_[0], float(machine.intercept_[0])
        if len(rows) < len(y):
            self._refit_coefficients(X, y - self.intercept_)

    def _refit_coefficients(self, X: Matrix, y: Vector) -> None:
        gram = self._kernel(np.ascontiguousarray(self.support_by_column_.T)) / (2 * self.C)
        with_target = np.zeros(len(gram))
        for rows in blocks(len(y), len(gram), cells=2**22):
            kernel = self._kernel(X[rows])
            gram += kernel.T @ kernel
            with_target += y[rows] @ kernel
        gram[np.diag_indices_from(gram)] *= 1 + 1e-9  # Support vectors may coincide.
        self.dual_coef_ = solve(gram, with_target, assume_a="pos") if len(gram) else with_target

    def _predict(self, X: Matrix) -> Vector:
        parts = blocks(len(X), len(self.dual_coef_))
        sums = [row_dot(self._kernel(X[rows]), self.dual_coef_) for rows in parts]
        return np.concatenate(sums) + self.intercept_

    def _kernel(self, X: Matrix) -> Matrix:
        values = squared_distances(X, self.support_by_column_)
        values *= -self.gamma_
        return np.exp(values, out=values)
