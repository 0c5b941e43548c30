"""Fisher's discriminant ratio along the direction that best separates two classes."""

import functools
import math

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.discriminants import centred_class_means
from metafeatures.shared.grouping import class_deviations, class_pairs

NEGLIGIBLE = 1e-13
"""A variance below this share of the largest is a rounding error."""


def directional_ratios(data: Dataset) -> Vector:
    """For each pair of classes, gap' pinv(W) gap; NaN where a class has only one row.

    The gap is between the class means, and W is their covariance matrices averaged by size.
    """
    first, second = class_pairs(data)
    blocks, centroids = class_deviations(data), centred_class_means(data)
    n_columns = centroids.shape[1]

    @functools.cache
    def factor(label: int) -> Matrix:
        """A matrix F, no taller than wide, with F'F = the class's size times its covariance."""
        rows, size = blocks[label], len(blocks[label])
        if size > n_columns:
            scales, roots, axes = _decompose(rows)
            rows = (axes * roots).T * scales
        return rows * math.sqrt(size / (size - 1))

    ratios = np.full(len(first), np.nan)
    for pair, (a, b) in enumerate(zip(first.tolist(), second.tolist(), strict=True)):
        if len(blocks[a]) > 1 and len(blocks[b]) > 1:
            both, gap = np.concatenate([factor(a), factor(b)]), centroids[a] - centroids[b]
            ratios[pair] = (len(blocks[a]) + len(blocks[b])) * _inverse_form(both, gap)
    return ratios


def _decompose(rows: Matrix) -> tuple[Vector, Vector, Matrix]:
    """The columns' lengths; then the singular values and right vectors with these divided out.

    Equal lengths keep a column in small units from passing for a rounding error.
    """
    products = rows.T @ rows
    scales = np.sqrt(products.diagonal())
    divisors = np.where(scales > 0, scales, 1)
    values, axes = np.linalg.eigh(products / divisors / divisors[:, None])
    real = values > NEGLIGIBLE * values[-1]
    return scales, np.sqrt(values[real]), axes[:, real]


def _inverse_form(factor: Matrix, gap: Vector) -> float:
    """gap' pinv(F'F) gap."""
    varies = factor.any(axis=0)
    if not varies.any():
        return 0.0
    factor, gap = factor[:, varies], gap[varies]
    cutoff = math.sqrt(NEGLIGIBLE)
    if len(factor) >= len(gap):
        scales, roots, axes = _decompose(factor)
        scaled = gap / scales
        along = scaled @ axes
        across = scaled - axes @ along
        if across @ across <= NEGLIGIBLE * (scaled @ scaled):
            return float(np.square(along / roots).sum())
        factor, cutoff = (axes * roots).T * scales, 0.0
    # Part of the gap lies where neither class varies. The pseudo-inverse drops it, in raw units.
    return float(np.square(np.linalg.lstsq(factor.T, gap, rcond=cutoff)[0]).sum())
