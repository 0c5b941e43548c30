"""Ridge regression, plain and with a kernel."""

from dataclasses import dataclass

import numpy as np

from metafeatures.arrays import Matrix
from metafeatures.numerics import ridge_leave_one_out, squash

__all__ = ["KernelRidge", "Ridge", "squash"]

PENALTIES = np.geomspace(1e-3, 1e3, 7)


@dataclass(frozen=True)
class Ridge:
    """A linear model. Leave-one-out errors choose its penalty, unless one is given."""

    penalty: float | None = None

    def __call__(self, X: Matrix, Y: Matrix) -> Matrix:
        penalties = PENALTIES if self.penalty is None else np.array([self.penalty])
        return ridge_leave_one_out(X - X.mean(axis=0), Y, penalties).predictions


@dataclass(frozen=True)
class KernelRidge:
    """Ridge regression with a Gaussian kernel on some of the rows. Larger `gamma` bends more."""

    gamma: float = 0.5

    def __call__(self, X: Matrix, Y: Matrix) -> Matrix:
        X = squash(X)
        X *= np.sqrt(self.gamma / (X.var(axis=0).sum() or 1.0))
        lengths, n_landmarks = np.square(X).sum(axis=1), min(len(X), 32 + int(1.6 * len(X) ** 0.5))
        kernel = np.exp(2 * X @ X[:n_landmarks].T - lengths[:, None] - lengths[:n_landmarks])
        root = np.linalg.cholesky(kernel[:n_landmarks] + 1e-6 * np.eye(n_landmarks))
        return ridge_leave_one_out(kernel @ np.linalg.inv(root).T, Y, PENALTIES / 30).predictions
