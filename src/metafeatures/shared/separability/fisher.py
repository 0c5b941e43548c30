"""Fisher's discriminant ratio along the direction that best separates two classes."""

import functools
import math

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.discriminants import class_centroids
from metafeatures.shared.grouping import class_blocks, class_pairs
from metafeatures.shared.kernels import kernel, subroutine
from metafeatures.shared.univariate import deviations

NEGLIGIBLE = 1e-13
"""A variance below this share of the largest is a rounding error."""


def mahalanobis_squares(data: Dataset) -> Vector:
    """For each pair of classes, the squared Mahalanobis distance between their means.

    It is g' pinv(W) g, where g is the difference of the means and W is the two covariance matrices
    averaged by size. NaN where a class has only one row.
    """
    first, second = class_pairs(data)
    blocks, centroids = class_blocks(data), class_centroids(data)
    n_columns = centroids.shape[1]

    # For each class, a matrix F for which F'F is its size times its covariance matrix.
    roots = [deviations(rows) * math.sqrt(len(rows) / max(1, len(rows) - 1)) for rows in blocks]
    if not all(math.isfinite(np.vdot(rows, rows)) for rows in roots):
        raise Undefined("the values are too large to square")

    # As many of these as fit in the size of the table itself.
    @functools.lru_cache(maxsize=max(2, data.n_rows // n_columns))
    def products(label: int) -> Matrix:
        return roots[label].T @ roots[label]

    squares = np.full(len(first), np.nan)
    for pair, (a, b) in enumerate(zip(first.tolist(), second.tolist(), strict=True)):
        if len(blocks[a]) == 1 or len(blocks[b]) == 1:
            continue
        n_rows, shift = len(blocks[a]) + len(blocks[b]), centroids[a] - centroids[b]
        if n_rows <= n_columns:  # The products of the rows are fewer.
            rows = np.concatenate([roots[a], roots[b]])
            squares[pair] = n_rows * _inverse_form(rows @ rows.T, rows @ shift, True)
        else:
            squares[pair] = n_rows * _inverse_form(products(a) + products(b), shift, False)
    return squares


@kernel
def _inverse_form(products: Matrix, vector: Vector, twice: bool) -> float:
    """v' pinv(P) v; or with `twice`, v' pinv(P)^2 v for a `vector` that P can reach."""
    size = len(vector)
    factor, work = np.zeros((size, size)), np.zeros((4, size))
    scales, rest, along = work[0], work[1], work[2]
    # Equal scales keep a column in small units from passing for a rounding error.
    for i in range(size):
        scales[i] = math.sqrt(products[i, i])
        rest[i] = vector[i] / scales[i] if scales[i] > 0 else 0.0
    whole = _dot(rest, rest)
    rank = _factorise(products, scales, factor, rest, along, work[3])
    if not twice and _dot(rest, rest) <= NEGLIGIBLE * whole:
        return _dot(along, along)

    # Part of the vector lies where neither class varies, and is projected out in raw units.
    triangle = np.zeros((rank, rank))
    for i in range(size):
        rest[i] = vector[i] if scales[i] > 0 else 0.0
        for k in range(rank):
            factor[k, i] *= scales[i]
    _orthonormalise(factor[:rank], triangle)
    if twice:
        for k in range(rank):
            along[k] = (along[k] - _dot(triangle[k, :k], along)) / triangle[k, k]
        return _dot(along, along)
    for k in range(rank):
        along[k] = _dot(factor[k], rest)
        _subtract(rest, along[k], factor[k])
    for k in range(rank - 1, -1, -1):
        along[k] /= triangle[k, k]
        _subtract(along[:k], along[k], triangle[k])
    return _dot(along, along)


@subroutine
def _factorise(
    products: Matrix, scales: Vector, factor: Matrix, rest: Vector, along: Vector, left: Vector
) -> int:
    """Cholesky's factor of the scaled products, with pivoting, a row at a time. Returns the rank.

    `along` gets the multiple of each row that is taken off `rest`. `left` is working space.
    """
    size = len(scales)
    for i in range(size):
        left[i] = 1.0 if scales[i] > 0 else 0.0
    for k in range(size):
        pivot, row = 0, factor[k]
        for i in range(size):
            pivot = i if left[i] > left[pivot] else pivot
        if left[pivot] <= 10 * NEGLIGIBLE:
            return k
        for i in range(size):
            row[i] = products[pivot, i] / scales[pivot] / scales[i] if scales[i] > 0 else 0.0
        for earlier in range(k):
            _subtract(row, factor[earlier, pivot], factor[earlier])
        length = math.sqrt(left[pivot])
        for i in range(size):
            row[i] /= length
            left[i] -= row[i] * row[i]
        left[pivot], along[k] = 0.0, rest[pivot] / length
        _subtract(rest, along[k], row)
    return size


@subroutine
def _orthonormalise(rows: Matrix, triangle: Matrix) -> None:
    """Gram-Schmidt in place: the lower `triangle` times the new rows gives the old ones."""
    for k in range(len(rows)):
        for _ in range(2):  # Once more, for what rounding left.
            for earlier in range(k):
                overlap = _dot(rows[k], rows[earlier])
                triangle[k, earlier] += overlap
                _subtract(rows[k], overlap, rows[earlier])
        triangle[k, k] = math.sqrt(_dot(rows[k], rows[k]))
        for i in range(rows.shape[1]):
            rows[k, i] /= triangle[k, k]


@subroutine
def _dot(first: Vector, second: Vector) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@subroutine
def _subtract(vector: Vector, multiple: float, other: Vector) -> None:
    for i in range(len(vector)):
        vector[i] -= multiple * other[i]
