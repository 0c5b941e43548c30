"""Friedman and Stuetzle (1981), "Projection pursuit regression"."""

from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.metabags.checks import check_counts
from metafeatures.metabags.rowwise import row_dot
from metafeatures.metabags.standardised import StandardisedRegressor

_N_KNOTS = 8
_PENALTIES = np.geomspace(1e-3, 1e4, 8)
_VALIDATION_SHARE = 0.2
_SEARCH_ROWS = 10_000  # The number of terms is chosen on so many; the terms are fitted on all.
_PATIENCE = 3
_TOLERANCE = 2e-3


class Term(NamedTuple):
    """A quadratic spline of one projection, which is constant outside the training range."""

    direction: Vector
    edges: Vector
    """The least projection, the knots, and the greatest."""
    coefficients: Vector

    def of(self, X: Matrix) -> Vector:
        projection = np.clip(row_dot(X, self.direction), self.edges[0], self.edges[-1])
        return row_dot(_basis(projection, self.edges).T, self.coefficients)

    def slopes(self, X: Matrix) -> Vector:
        projection = X @ self.direction
        ramps = np.maximum(0, projection - self.edges[:-1, None])
        return np.asarray(self.coefficients[1] + 2 * self.coefficients[2:] @ ramps)


class _Fit(NamedTuple):
    term: Term
    residual: Vector

    @property
    def error(self) -> float:
        return float(self.residual @ self.residual)


class ProjectionPursuitRegressor(StandardisedRegressor):
    """A sum of smooth functions, each of one linear combination of the columns.

    Each term alternates a penalised spline with a Gauss-Newton step for its direction, and all are
    backfitted as one is added. A fifth of the rows, drawn with ``seed``, choose how many to keep.
    The search has many local optima, so ``n_fits`` of them are averaged, each with another fifth.

    >>> X = np.random.default_rng(0).uniform(-1, 1, (300, 4))
    >>> model = ProjectionPursuitRegressor(max_terms=1, n_fits=1)
    >>> model = model.fit(X, np.sin(1.5 * X[:, 0] - 2 * X[:, 1]))
    >>> np.abs(model.directions_).round(1).tolist()
    [[0.6, 0.8, 0.0, 0.0]]

    Attributes
    ----------
    directions_ : array
        A unit vector for each term of each fit, in the units of the columns.
    """

    def __init__(self, max_terms: int = 10, *, n_fits: int = 3, seed: int = 0) -> None:
        self.max_terms = max_terms
        self.n_fits = n_fits
        self.seed = seed

    def _fit(self, X: Matrix, y: Vector) -> None:
        check_counts(self, max_terms=1, n_fits=1, seed=0)
        rng = np.random.default_rng(self.seed)
        self.terms_: list[Term] = []
        for _ in range(self.n_fits):
            rows = rng.permutation(len(y))[:_SEARCH_ROWS]
            held_out, training = np.split(rows, [int(_VALIDATION_SHARE * len(rows))])
            terms = _search(X[training], y[training], X[held_out], y[held_out], self.max_terms)
            self.terms_ += _backfit(terms, X, y, n_rounds=3)
        directions = np.array([term.direction for term in self.terms_]) / self.input_scale_.spread
        self.directions_ = directions / np.linalg.norm(directions, axis=1, keepdims=True)

    def _predict(self, X: Matrix) -> Vector:
        return _total(self.terms_, X) / self.n_fits


def _search(X: Matrix, y: Vector, X_held: Matrix, y_held: Vector, max_terms: int) -> list[Term]:
    terms: list[Term] = []
    best, least = terms, np.inf
    while len(terms) < min(max_terms, len(best) + _PATIENCE):
        residual = y - _total(terms, X)
        tried = [_pursue(start, X, residual, n_steps=3) for start in _starts(X, residual)]
        direction = min(tried, key=lambda fit: fit.error).term.direction
        terms = _backfit([*terms, _pursue(direction, X, residual, n_steps=10).term], X, y, 3)
        if (error := np.sum((y_held - _total(terms, X_held)) ** 2)) < least * (1 - _TOLERANCE):
            best, least = terms, error
    return best


def _starts(X: Matrix, y: Vector) -> list[Vector]:
    """The direction of least squares, and for a symmetric shape that of the most curvature."""
    return [_ridge(X, y, 0.01 * len(y)), _most_curved(X, y)]


def _most_curved(X: Matrix, y: Vector) -> Vector:
    if X.shape[1] > len(X):  # The answer lies in the span of the rows, which is the smaller space.
        span, coordinates = np.linalg.qr(X.T)
        return np.asarray(span @ _most_curved(coordinates.T, y))
    curvatures, axes = np.linalg.eigh((X.T * (y - y.mean())) @ X)
    return np.asarray(axes[:, np.abs(curvatures).argmax()])


def _backfit(terms: list[Term], X: Matrix, y: Vector, n_rounds: int) -> list[Term]:
    terms, residual = list(terms), y - _total(terms, X)
    for _ in range(n_rounds):
        for position, term in enumerate(terms):
            terms[position], residual = _pursue(term.direction, X, residual + term.of(X), n_steps=1)
    return terms


def _pursue(direction: Vector, X: Matrix, y: Vector, n_steps: int) -> _Fit:
    fit = _smooth(direction, X, y)
    for _ in range(n_steps):
        direction, before = fit.term.direction, fit.error
        jacobian = X * fit.term.slopes(X)[:, None]
        jacobian -= jacobian.mean(axis=0)
        # The penalty is that of a normal prior under which the direction has unit length.
        penalty = X.shape[1] * before / len(y) + 1e-9 * len(y)
        aim = _ridge(jacobian, fit.residual + jacobian @ direction, penalty)
        for share in (1, 0.3):
            if (moved := _smooth(direction + share * (aim - direction), X, y)).error < before:
                fit = moved
                break
        if fit.error >= before * (1 - _TOLERANCE):
            break
    return fit


def _smooth(direction: Vector, X: Matrix, y: Vector) -> _Fit:
    """The spline along ``direction`` whose penalty has the least generalised CV error."""
    length = np.linalg.norm(direction)
    direction = direction / length if length else np.eye(1, len(direction))[0]
    projection = X @ direction
    edges = np.sort(projection)[np.arange(_N_KNOTS + 2) * (len(y) - 1) // (_N_KNOTS + 1)]
    basis = _basis(projection, edges)
    gram, with_target = basis @ basis.T, basis @ y
    curved = np.diag(np.arange(len(gram)) >= 2)
    steady = gram + np.diag(1e-10 * gram.diagonal() + 1e-10)
    inverses = np.linalg.inv(steady + _PENALTIES[:, None, None] * curved)
    coefficients = inverses @ with_target
    residuals = y - coefficients @ basis
    freedom = np.maximum(len(y) - 1.4 * (inverses * gram).sum(axis=(1, 2)), 1e-9)
    best = (np.einsum("ij,ij->i", residuals, residuals) / freedom**2).argmin()
    return _Fit(Term(direction, edges, coefficients[best]), residuals[best])


def _basis(projection: Vector, edges: Vector) -> Matrix:
    """A row for the constant, the line, and a truncated square from each edge but the last."""
    basis = np.empty((len(edges) + 1, len(projection)))
    basis[0], basis[1] = 1, projection
    np.square(np.maximum(0, projection - edges[:-1, None]), out=basis[2:])
    return basis


def _ridge(X: Matrix, y: Vector, penalty: float) -> Vector:
    if X.shape[1] > len(X):  # The dual form gives the same answer from a smaller system.
        return np.asarray(X.T @ np.linalg.solve(X @ X.T + penalty * np.eye(len(X)), y), dtype=float)
    return np.asarray(np.linalg.solve(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y), dtype=float)


def _total(terms: list[Term], X: Matrix) -> Vector:
    return sum((term.of(X) for term in terms), np.zeros(len(X)))
