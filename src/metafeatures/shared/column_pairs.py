"""Covariance and correlation of each pair of columns."""

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, Undefined
from metafeatures.shared.covariance import centred, scatter
from metafeatures.shared.memo import shared

MAX_PAIRED_COLUMNS = 5_000


def paired_columns(data: Dataset, n_columns: int, max_attr_num: int | None) -> Integers:
    """All the columns' positions, or a seeded draw of them if there are over `max_attr_num`."""
    if max_attr_num is not None and max_attr_num < 2:
        raise InputError(f"max_attr_num must be None or at least 2, not {max_attr_num!r}.")
    if n_columns < 2:
        raise Undefined("there is only one column, and so no pair")
    if max_attr_num is None or n_columns <= max_attr_num:
        return np.arange(n_columns)
    return np.random.RandomState(data.seed).choice(n_columns, max_attr_num, replace=False)


def pair_products(data: Dataset, max_attr_num: int | None) -> Vector:
    """Absolute sums of products of the centred columns, for pairs (2, 1), (3, 1), (3, 2)..."""
    return _below_diagonal(_paired_scatter(data, max_attr_num))


@shared
def pair_correlations(data: Dataset, max_attr_num: int | None) -> Vector:
    """Absolute correlations of the same pairs; NaN where a column is constant."""
    products = _paired_scatter(data, max_attr_num)
    norms = np.sqrt(products.diagonal())
    norms[norms == 0] = np.nan
    correlations = products / norms
    correlations /= norms[:, None]
    pairs = _below_diagonal(correlations)
    return np.minimum(pairs, 1, out=pairs)


@shared
def _paired_scatter(data: Dataset, max_attr_num: int | None) -> Matrix:
    n_columns = data.numeric.shape[1]
    positions = paired_columns(data, n_columns, max_attr_num)
    if len(positions) == n_columns:
        return scatter(data)
    columns = centred(data).values[:, positions]
    return columns.T @ columns


def _below_diagonal(matrix: Matrix) -> Vector:
    pairs: Vector = matrix[np.tri(len(matrix), k=-1, dtype=bool)]
    np.abs(pairs, out=pairs)
    return pairs
