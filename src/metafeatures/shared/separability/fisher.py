"""Fisher's discriminant ratio along the direction that best separates two classes."""

import functools
import math

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.discriminants import class_centroids
from metafeatures.shared.grouping import class_blocks, class_pairs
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

    def weighted_rows(label: int) -> Matrix:
        """A matrix F for which F'F is the class's size times its covariance matrix."""
        size = len(blocks[label])
        return deviations(blocks[label]) * math.sqrt(size / (size - 1))

    # As many of these as fit in the size of the table itself.
    @functools.lru_cache(maxsize=max(2, data.n_rows // n_columns))
    def products(label: int) -> Matrix:
        rows = weighted_rows(label)
        return rows.T @ rows

    ratios = np.full(len(first), np.nan)
    for pair, (a, b) in enumerate(zip(first.tolist(), second.tolist(), strict=True)):
        if len(blocks[a]) == 1 or len(blocks[b]) == 1:
            continue
        n_rows, shift = len(blocks[a]) + len(blocks[b]), centroids[a] - centroids[b]
        if n_rows < n_columns:
            form = _wide_inverse_form(np.concatenate([weighted_rows(a), weighted_rows(b)]), shift)
        else:
            form = _inverse_form(products(a) + products(b), shift)
        ratios[pair] = n_rows * form
    return ratios


def _inverse_form(products: Matrix, shift: Vector) -> float:
    """shift' pinv(products) shift."""
    varies = products.diagonal() > 0
    if not varies.all():
        products, shift = products[varies][:, varies], shift[varies]
    # Equal scales keep a column in small units from passing for a rounding error.
    scales = np.sqrt(products.diagonal())
    values, axes = _principal_axes(products / scales / scales[:, None])
    scaled = shift / scales
    along = scaled @ axes
    across = scaled - axes @ along
    if across @ across > NEGLIGIBLE * (scaled @ scaled):
        # Part of the shift lies where neither class varies, and is projected out in raw units.
        along[:] = np.linalg.lstsq(axes * scales[:, None], shift, rcond=0)[0]
    return float(along**2 @ (1 / values))


def _wide_inverse_form(rows: Matrix, shift: Vector) -> float:
    """shift' pinv(rows' rows) shift, from the smaller matrix of the rows' products."""
    values, axes = _principal_axes(rows @ rows.T)
    along = rows @ shift @ axes / values
    return float(along @ along)


def _principal_axes(products: Matrix) -> tuple[Vector, Matrix]:
    """The eigenvalues that are not zero, and their eigenvectors."""
    if not np.isfinite(products).all():
        raise Undefined("the values are too large to square")
    values, axes = np.linalg.eigh(products)
    real = values > NEGLIGIBLE * values[-1:]
    return values[real], axes[:, real]
