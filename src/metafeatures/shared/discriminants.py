"""How the classes differ in their means and covariances."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.classes import class_counts, class_rows, require_two_classes
from metafeatures.shared.covariance import centred, is_wide, scatter
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import deviations

# A direction with less than this share of the greatest variance is rounding noise.
RANK_TOLERANCE = 1e-12
# A squared correlation this close to 1 cannot be told from 1.
PERFECT_TOLERANCE = 1e-10


class LogDeterminants(NamedTuple):
    classes: Vector
    pooled: float


@shared
def centred_class_means(data: Dataset) -> Matrix:
    """Each class's mean row, less the mean of all rows."""
    return _class_means(data, centred(data).values)


@shared
def canonical_correlations(data: Dataset) -> Vector:
    """Canonical correlations of the numeric view with the class indicators, largest first.

    They are the singular values of the product of orthonormal bases of the two centred blocks,
    and there are as many as the smaller of the two ranks.
    """
    require_two_classes(data)
    values, norms = centred(data)
    if not norms.any():
        raise Undefined("every column is constant")
    # Columns of unit length make the rank independent of their units.
    norms = np.where(norms > 0, norms, 1)
    if is_wide(data):
        scaled = values / norms
        _, basis = _principal_axes(scaled @ scaled.T)
        means = _class_means(data, basis)
    else:
        variances, axes = _principal_axes(scatter(data) / norms / norms[:, None])
        means = (centred_class_means(data) / norms) @ axes / np.sqrt(variances)
    counts = class_counts(data)
    found = np.linalg.svd(np.sqrt(counts)[:, None] * means, compute_uv=False)[: len(counts) - 1]
    return np.where(found**2 > 1 - PERFECT_TOLERANCE, 1.0, found)


def discriminant_eigenvalues(data: Dataset) -> Vector:
    """The ratio of between-class to within-class scatter along each discriminant, largest first."""
    squares = canonical_correlations(data) ** 2
    if squares[0] == 1:
        raise Undefined("a combination of the columns is constant within each class")
    return np.asarray(squares / (1 - squares))


def covariance_log_determinants(data: Dataset, ddof: int) -> LogDeterminants:
    """Log-determinants of each class's covariance matrix, and of their pooled one."""
    counts, values = class_counts(data), centred(data).values
    if counts.min() <= max(values.shape[1], ddof):
        raise Undefined("a class has too few rows for its covariance matrix to have full rank")
    order, bounds = class_rows(data)
    covariances = np.zeros((len(counts) + 1, values.shape[1], values.shape[1]))
    for k, (start, stop) in enumerate(pairwise(bounds.tolist())):
        rows = deviations(values.T.take(order[start:stop], axis=1).T)
        covariances[k] = rows.T @ rows / (len(rows) - ddof)
        covariances[-1] += (len(rows) - 1) / (data.n_rows - len(counts)) * covariances[k]
    spreads = np.sqrt(covariances.diagonal(axis1=1, axis2=2))
    if spreads.all():
        variances = np.linalg.eigvalsh(covariances / spreads[:, None] / spreads[:, :, None])
        if (variances[:, 0] > RANK_TOLERANCE * variances[:, -1]).all():
            found = np.log(variances * spreads**2).sum(axis=1)
            return LogDeterminants(found[:-1], found[-1])
    raise Undefined("a class's covariance matrix is singular")


def _principal_axes(products: Matrix) -> tuple[Vector, Matrix]:
    variances, axes = np.linalg.eigh(products)
    real = variances > RANK_TOLERANCE * variances[-1]
    return variances[real], axes[:, real]


def _class_means(data: Dataset, columns: Matrix) -> Matrix:
    order, bounds = class_rows(data)
    sums = np.add.reduceat(columns.T.take(order, axis=1), bounds[:-1], axis=1)
    return np.asarray(sums / class_counts(data)).T
