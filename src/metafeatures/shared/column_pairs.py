"""Covariance and correlation of each pair of columns."""

import math
from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, Undefined
from metafeatures.shared.covariance import centred, scatter
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import deviations


class PairProducts(NamedTuple):
    """An element for each pair of centred columns x and y."""

    dot: Vector
    """The sum of x times y."""
    norms: Vector
    """The length of x times that of y; 0 if either is constant."""


def paired_columns(data: Dataset, n_columns: int, max_attr_num: int | None) -> Integers:
    """All the columns' positions, or a seeded draw of them if there are over `max_attr_num`."""
    if max_attr_num is not None and max_attr_num < 2:
        raise InputError(f"max_attr_num must be None or at least 2, not {max_attr_num!r}.")
    if n_columns < 2:
        raise Undefined("there is only one column, and so no pair")
    if max_attr_num is None or n_columns <= max_attr_num:
        return np.arange(n_columns)
    return np.random.RandomState(data.seed).choice(n_columns, max_attr_num, replace=False)


def paired_codes(data: Dataset, max_attr_num: int | None) -> Integers:
    """The `paired_columns` of the categorical view. Missing is -1."""
    if data.sparse is None:
        codes = data.categorical_observed
        return codes.T[paired_columns(data, codes.shape[1], max_attr_num)].T
    positions = paired_columns(data, data.n_columns, max_attr_num)
    chosen, start = np.empty((len(positions), data.n_rows), np.int32), 0
    for part in data.column_blocks():
        if (here := (start <= positions) & (positions < start + part.n_columns)).any():
            chosen[here] = part.categorical_observed.T[positions[here] - start]
        start += part.n_columns
    return chosen.T


@shared
def pair_products(data: Dataset, max_attr_num: int | None = None) -> PairProducts:
    """What a covariance and a correlation are made of, for columns (2, 1), (3, 1), (3, 2)...

    With over `max_attr_num` columns, that many are drawn at random.
    """
    positions = paired_columns(data, data.numeric_width, max_attr_num)
    if data.sparse is not None:
        products = _sparse_scatter(data, positions)
    elif len(positions) == data.numeric_width:
        products = scatter(data)
    else:
        columns = centred(data).values[:, positions]
        products = columns.T @ columns
    norms, size = np.sqrt(products.diagonal()), len(products)
    pairs = PairProducts(*np.empty((2, math.comb(size, 2))))
    for j in range(1, size):
        part = slice(j * (j - 1) // 2, j * (j + 1) // 2)
        pairs.dot[part], pairs.norms[part] = products[j, :j], norms[j] * norms[:j]
    return pairs


def _sparse_scatter(data: Dataset, positions: Integers) -> Matrix:
    """Columns that are mostly 0 lie near their means, so they lose no digits by going uncentred."""
    columns = data.sparse[:, positions]
    is_full = np.diff(columns.indptr) > data.n_rows // 2
    sums = np.ravel(columns.sum(axis=0))
    products: Matrix = (columns.T.tocsr() @ columns.tocsr()).toarray()
    for row, total in zip(products, sums, strict=True):
        row -= total / data.n_rows * sums
    full = deviations(columns[:, is_full].toarray())
    products[:, is_full] = columns.T @ full
    products[is_full] = products[:, is_full].T
    products[np.ix_(is_full, is_full)] = full.T @ full
    return products
