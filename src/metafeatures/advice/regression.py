"""Kernel ridge regression that learns how much each column matters."""

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector

PENALTY = 0.7
_INTERCEPT = 10.0  # So much prior variance that the mean is hardly shrunk.


class KernelRegression:
    """The kernel is half Gaussian and half linear, and all targets share it.

    It is fitted twice. The first fit's slopes scale the columns for the second, as in one step of
    a diagonal recursive feature machine, so that columns which tell nothing count for little.
    """

    def __init__(self, X: Matrix, Y: Matrix, families: Integers) -> None:
        self._scale = _relevance(X, Y)
        self._known = X * self._scale
        precision = _precision(self._known)
        self._weights = precision @ Y
        self.residuals: Matrix = np.empty_like(Y)
        """The error on each row of the same regression without the rows of its family."""
        for family in np.unique(families):
            rows = np.flatnonzero(families == family)
            block = precision[np.ix_(rows, rows)]
            self.residuals[rows] = np.linalg.solve(block, self._weights[rows])

    def predict(self, X: Matrix) -> Matrix:
        return _kernel(X * self._scale, self._known) @ self._weights

    def distances(self, x: Vector) -> Vector:
        """The squared distance to each known row, in the scaled columns."""
        distances: Vector = np.square(self._known - x * self._scale).sum(axis=1)
        return distances


def _relevance(X: Matrix, Y: Matrix) -> Vector:
    """Each column's root mean square slope, scaled to give the columns a total variance of 1."""
    even = _to_unit_variance(X, np.ones(X.shape[1]))
    known = X * even
    bumps, squares = _gaussian(known, known), np.zeros(X.shape[1])
    for weights in (_precision(known) @ Y).T:
        bends = bumps @ (weights[:, None] * known) - (bumps @ weights)[:, None] * known
        squares += np.square(bends + weights @ known / 2).sum(axis=0)
    return _to_unit_variance(X, np.sqrt(squares))


def _to_unit_variance(X: Matrix, scale: Vector) -> Vector:
    varying: Vector = np.where(np.ptp(X, axis=0) > 0, scale, 0.0)
    return varying / (float(np.linalg.norm(X.std(axis=0) * varying)) or 1.0)


def _precision(known: Matrix) -> Matrix:
    return np.asarray(np.linalg.inv(_kernel(known, known) + PENALTY * np.eye(len(known))), float)


def _kernel(rows: Matrix, known: Matrix) -> Matrix:
    return (_gaussian(rows, known) + rows @ known.T) / 2 + _INTERCEPT


def _gaussian(rows: Matrix, known: Matrix) -> Matrix:
    lengths = np.square(rows).sum(axis=1)[:, None] + np.square(known).sum(axis=1)
    bumps: Matrix = np.exp(2 * rows @ known.T - lengths)
    return bumps
