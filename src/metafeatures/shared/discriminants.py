"""How the classes differ in their means and covariances."""

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.classes import class_counts, class_rows, require_two_classes
from metafeatures.shared.covariance import centred, is_wide, scatter
from metafeatures.shared.memo import shared

# A direction with less than this share of the greatest variance is rounding noise.
RANK_TOLERANCE = 1e-12
# A squared correlation this close to 1 cannot be told from 1.
PERFECT_TOLERANCE = 1e-10


@shared
def class_centroids(data: Dataset) -> Matrix:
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
        means = (class_centroids(data) / norms) @ axes / np.sqrt(variances)
    counts = class_counts(data)
    found = np.linalg.svd(np.sqrt(counts)[:, None] * means, compute_uv=False)[: len(counts) - 1]
    return np.where(found**2 > 1 - PERFECT_TOLERANCE, 1.0, found)


def _principal_axes(products: Matrix) -> tuple[Vector, Matrix]:
    variances, axes = np.linalg.eigh(products)
    real = variances > RANK_TOLERANCE * variances[-1]
    return variances[real], axes[:, real]


def _class_means(data: Dataset, columns: Matrix) -> Matrix:
    order, bounds = class_rows(data)
    sums = np.add.reduceat(columns.T.take(order, axis=1), bounds[:-1], axis=1)
    return np.asarray(sums / class_counts(data)).T
