"""Covariance and correlation of each pair of columns."""

from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, Undefined
from metafeatures.shared.covariance import centred, scatter
from metafeatures.shared.memo import shared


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
    codes = data.categorical_observed
    return codes.T[paired_columns(data, codes.shape[1], max_attr_num)].T


@shared
def pair_products(data: Dataset, max_attr_num: int | None = None) -> PairProducts:
    """What a covariance and a correlation are made of, for columns (2, 1), (3, 1), (3, 2)...

    With over `max_attr_num` columns, that many are drawn at random.
    """
    n_columns = data.numeric.shape[1]
    positions = paired_columns(data, n_columns, max_attr_num)
    if len(positions) == n_columns:
        products = scatter(data)
    else:
        columns = centred(data).values[:, positions]
        products = columns.T @ columns
    norms, below = np.sqrt(products.diagonal()), np.tri(len(products), k=-1, dtype=bool)
    return PairProducts(products[below], np.outer(norms, norms)[below])
