"""Additive MARS: Friedman (1991), "Multivariate adaptive regression splines"."""

from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.metabags.checks import check_counts
from metafeatures.metabags.standardised import StandardisedRegressor

_KNOT_PENALTY = 2
_NEGLIGIBLE = 1e-8  # Of the sum of squares of a standardised column.


class Hinge(NamedTuple):
    """``max(0, sign * (x[column] - knot))``."""

    column: int
    knot: float
    sign: int

    def of(self, X: Matrix, shifts: Matrix | None = None) -> Vector:
        """Its value in each row; with ``shifts``, in each row plus each shift."""
        values = self.sign * (X[:, self.column] - self.knot)
        if shifts is not None:
            values = values[:, None] + self.sign * shifts[:, self.column]
        return np.maximum(values, 0, out=values)


class MARSRegressor(StandardisedRegressor):
    """A sum of hinge functions, each of one column.

    Pairs of hinges are added greedily up to ``max_terms``, which counts the constant, with
    ``n_knots`` quantiles of each column to choose from. Terms are then removed one by one, and the
    model with the least generalised cross-validation error is kept.

    >>> x = np.linspace(0, 10, 101)[:, None]
    >>> model = MARSRegressor().fit(x, np.abs(x[:, 0] - 4))
    >>> model.knots_[0].round(6).tolist(), model.predict([[1], [12]]).round(6).tolist()
    ([4.0], [3.0, 8.0])

    Attributes
    ----------
    knots_ : dict
        For each column that the model uses, by position, its sorted knots.
    """

    def __init__(self, max_terms: int = 21, *, n_knots: int = 20) -> None:
        self.max_terms = max_terms
        self.n_knots = n_knots

    def _fit(self, X: Matrix, y: Vector) -> None:
        check_counts(self, max_terms=1, n_knots=1)
        self.hinges_ = _prune(_add_hinges(X, y, self.max_terms, self.n_knots), X, y)
        self.coef_ = np.linalg.lstsq(_basis(self.hinges_, X), y, rcond=None)[0]
        centre, spread = self.input_scale_
        self.knots_ = {
            column: np.unique([h.knot for h in self.hinges_ if h.column == column]) * spread[column]
            + centre[column]
            for column in sorted({hinge.column for hinge in self.hinges_})
        }

    def predict_shifted(self, X: Matrix, shifts: Matrix) -> Matrix:
        """For each row, a prediction with each row of ``shifts`` added to it."""
        scale = self.input_scale_
        return self.target_scale_.undo(self._total(scale.apply(X), shifts / scale.spread))

    def _predict(self, X: Matrix) -> Vector:
        return self._total(X, np.zeros((1, X.shape[1])))[:, 0]

    def _total(self, X: Matrix, shifts: Matrix) -> Matrix:
        total = np.full((len(X), len(shifts)), self.coef_[0])
        for hinge, coefficient in zip(self.hinges_, self.coef_[1:], strict=True):
            total += coefficient * hinge.of(X, shifts)
        return total


class _Candidates:
    """Every rising and falling hinge, as running sums over the stretches between knots."""

    def __init__(self, X: Matrix, n_knots: int) -> None:
        # The lowest knot is the minimum, where the rising hinge is the column itself.
        self.knots = np.sort(X, axis=0)[np.arange(n_knots) * (len(X) - 1) // n_knots].T
        self.columns = np.ascontiguousarray(X.T)
        stretches = [
            position * n_knots + np.searchsorted(knots, column, side="right") - 1
            for position, (knots, column) in enumerate(zip(self.knots, self.columns, strict=True))
        ]
        self.stretches = np.concatenate(stretches)

    def products(self, vector: Vector) -> Matrix:
        """Each hinge's inner product with ``vector``: direction x column x knot."""
        linear = self._sums(self.columns * vector) - self.knots * self._sums(vector)
        linear[1] *= -1
        return linear

    def squares(self) -> Matrix:
        count, total, square = (self._sums(self.columns**power) for power in range(3))
        return np.asarray(square - 2 * self.knots * total + self.knots**2 * count)

    def _sums(self, values: Matrix) -> Matrix:
        """Over the rows at or above each knot, and over those below it."""
        cells = np.broadcast_to(values, self.columns.shape).ravel()
        within = np.bincount(self.stretches, cells, self.knots.size).reshape(self.knots.shape)
        below = within.cumsum(axis=1) - within
        return np.stack([within.sum(axis=1, keepdims=True) - below, below])


def _add_hinges(X: Matrix, y: Vector, max_terms: int, n_knots: int) -> list[Hinge]:
    """The forward pass. All candidates' sums are kept net of the terms already in the model."""
    candidates, floor = _Candidates(X, n_knots), _NEGLIGIBLE * len(y)
    squares, with_target = candidates.squares(), candidates.products(y)
    overlap = np.zeros(candidates.knots.shape)  # Of a pair's two hinges.
    orthonormal = np.empty((0, len(y)))

    def add(term: Vector) -> bool:
        nonlocal orthonormal
        term = term - (orthonormal @ term) @ orthonormal
        if term @ term <= floor:
            return False
        term /= np.linalg.norm(term)
        orthonormal = np.vstack([orthonormal, term])
        products = candidates.products(term)
        squares[:] -= products**2
        overlap[:] -= products[0] * products[1]
        with_target[:] -= products * (term @ y)
        return True

    add(np.ones(len(y)))
    hinges: list[Hinge] = []
    for _ in range(max_terms):
        rising = np.where(squares[0] > floor, squares[0], np.inf)
        falling = squares[1] - overlap**2 / rising
        falling[falling <= floor] = np.inf
        gain = with_target[0] ** 2 / rising
        gain += (with_target[1] - with_target[0] * overlap / rising) ** 2 / falling
        if gain.max() <= floor or len(orthonormal) + 2 > max_terms:
            break
        column, position = divmod(int(gain.argmax()), n_knots)
        pair = (Hinge(column, float(candidates.knots[column, position]), sign) for sign in (1, -1))
        hinges += [hinge for hinge in pair if add(hinge.of(X))]
    return hinges


def _prune(hinges: list[Hinge], X: Matrix, y: Vector) -> list[Hinge]:
    basis, n_rows = _basis(hinges, X), len(y)
    gram, with_target = basis.T @ basis, basis.T @ y
    kept, best, least = list(range(len(with_target))), hinges, np.inf
    while True:
        inverse = np.linalg.inv(gram[np.ix_(kept, kept)])
        coefficients = inverse @ with_target[kept]
        error = max(float(y @ y - coefficients @ with_target[kept]), _NEGLIGIBLE * n_rows)
        model = [hinges[term - 1] for term in kept[1:]]
        freedom = n_rows - len(kept) - _KNOT_PENALTY * len({hinge[:2] for hinge in model})
        if (score := error / freedom**2 if freedom > 0 else np.inf) <= least:
            best, least = model, score
        if not model:
            return best
        del kept[1 + (coefficients**2 / inverse.diagonal())[1:].argmin()]


def _basis(hinges: list[Hinge], X: Matrix) -> Matrix:
    return np.column_stack([np.ones(len(X)), *(hinge.of(X) for hinge in hinges)])
