"""Arithmetic that gives a row the same bits in any batch, which BLAS does not."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.shared.kernels import kernel

_CACHED_CELLS = 2**16


class Scale(NamedTuple):
    """The mean and standard deviation of a vector, or of each column."""

    centre: Vector
    spread: Vector

    @classmethod
    def of(cls, values: Matrix) -> Self:
        varies = values.max(axis=0) > values.min(axis=0)
        centre = np.where(varies, values.mean(axis=0), values[0])
        return cls(centre, np.where(varies, values.std(axis=0), 1.0))

    def apply(self, values: Matrix) -> Matrix:
        return np.ascontiguousarray((values - self.centre) / self.spread)

    def undo(self, values: Matrix) -> Matrix:
        return values * self.spread + self.centre


def row_dot(X: Matrix, weights: Vector) -> Vector:
    """``X @ weights``."""
    return np.asarray(np.einsum("ij,j->i", np.ascontiguousarray(X), weights))


def blocks(n_rows: int, cells_per_row: int, cells: int = _CACHED_CELLS) -> Iterator[slice]:
    """Stretches of rows that hold about ``cells`` values each."""
    size = max(1, cells // max(1, cells_per_row))
    return (slice(start, start + size) for start in range(0, n_rows, size))


def sample(n_rows: int, size: int, seed: int) -> Integers:
    """At most ``size`` distinct rows, in order."""
    return np.sort(np.random.default_rng(seed).permutation(n_rows)[:size])


@kernel
def squared_distances(X: Matrix, points_by_column: Matrix) -> Matrix:
    """From each row of ``X`` to each column of ``points_by_column``."""
    distances = np.zeros((len(X), points_by_column.shape[1]))
    for row in range(len(X)):
        found = distances[row]
        for column in range(X.shape[1]):
            value, others = X[row, column], points_by_column[column]
            for point in range(len(others)):
                found[point] += (value - others[point]) ** 2
    return distances
