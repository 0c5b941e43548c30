"""Kernel ridge regression that learns how much each column matters."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.metadataset.similarity import squared_distances

PENALTY = 0.7
MOST_CENTRES = 500
_INTERCEPT = 10.0  # So much prior variance that the mean is hardly shrunk.
_JITTER = 1e-8


class KernelRegression:
    """The kernel is half Gaussian and half linear, and all targets share it.

    It is fitted twice. The first fit's slopes scale the columns for the second, as in one step of
    a diagonal recursive feature machine, so that columns which tell nothing count for little.
    The Gaussian half rests on at most `MOST_CENTRES` rows (Nystrom's method), so the cost grows
    in step with the rows.
    """

    def __init__(self, X: Matrix, Y: Matrix, families: Integers) -> None:
        self._centres = X[np.random.default_rng(0).permutation(len(X))[:MOST_CENTRES]]
        self._fit(X, Y, np.ones(X.shape[1]))
        basis, factor = self._fit(X, Y, self._slopes(X))
        self.residuals: Matrix = Y - basis @ self._weights
        """The error on each row of the same regression without the rows of its family."""
        influence = solve_triangular(factor, basis.T, lower=True).T
        for rows in np.split(np.argsort(families), np.cumsum(np.bincount(families))[:-1]):
            kept = np.eye(len(rows)) - influence[rows] @ influence[rows].T
            self.residuals[rows] = np.linalg.solve(kept, self.residuals[rows])

    def predict(self, X: Matrix) -> Matrix:
        return self._basis(X) @ self._weights

    def _fit(self, X: Matrix, Y: Matrix, relevance: Vector) -> tuple[Matrix, Matrix]:
        """Fit with the columns scaled to a total variance of 1. Gives the basis and its factor."""
        relevance = np.where(np.ptp(X, axis=0) > 0, relevance, 0.0)
        self._scale = relevance / (float(np.linalg.norm(X.std(axis=0) * relevance)) or 1.0)
        among_centres = self._bumps(self._centres) + _JITTER * np.eye(len(self._centres))
        self._whitening = np.linalg.cholesky(among_centres)
        basis = self._basis(X)
        factor = cho_factor(basis.T @ basis + PENALTY * np.eye(basis.shape[1]), lower=True)
        self._weights: Matrix = cho_solve(factor, basis.T @ Y)
        return basis, factor[0]

    def _basis(self, X: Matrix) -> Matrix:
        """Columns whose inner products are the kernel."""
        bumps = solve_triangular(self._whitening, self._bumps(X).T, lower=True).T
        constant = np.full((len(X), 1), 2 * _INTERCEPT) ** 0.5
        return np.hstack([bumps, X * self._scale, constant]) / 2**0.5

    def _bumps(self, X: Matrix) -> Matrix:
        bumps: Matrix = np.exp(-squared_distances(X * self._scale, self._centres * self._scale))
        return bumps

    def _slopes(self, X: Matrix) -> Vector:
        """The root mean square slope of the fit along each column, up to a common factor."""
        of_bumps, of_columns = np.split(self._weights[:-1], [len(self._centres)])
        of_centres = solve_triangular(self._whitening, of_bumps, lower=True, trans="T")
        centres, bumps = self._centres * self._scale, self._bumps(self._centres)
        squares = np.zeros(X.shape[1])
        for weights, linear in zip(of_centres.T, of_columns.T, strict=True):
            bends = bumps @ (weights[:, None] * centres) - (bumps @ weights)[:, None] * centres
            squares += np.square(2 * bends + linear).sum(axis=0)
        return np.sqrt(squares)
