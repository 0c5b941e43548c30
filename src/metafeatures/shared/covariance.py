"""The spread of the numeric view: its scatter matrix and principal components."""

from numbers import Real
from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, Undefined
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import TIE_TOLERANCE, deviations


class Centred(NamedTuple):
    values: Matrix
    norms: Vector
    """The Euclidean length of each column, which is exactly 0 for a constant one."""


@shared
def centred(data: Dataset) -> Centred:
    """The numeric view less its column means."""
    values = deviations(data.numeric)
    squares = np.einsum("ij,ij->j", values, values)
    if not np.isfinite(squares.sum()):
        raise Undefined("the values are too large to square")
    return Centred(values, np.sqrt(squares))


@shared
def scatter(data: Dataset) -> Matrix:
    """Sums of products of the centred columns: the covariance matrix times its divisor."""
    values = centred(data).values
    return values.T @ values


def is_wide(data: Dataset) -> bool:
    """Whether the products of the rows make a smaller matrix than those of the columns."""
    return len(data.numeric.T) > data.n_rows


@shared
def scatter_eigenvalues(data: Dataset) -> Vector:
    """The sum of squares along each principal component, ascending: one for each column."""
    found = np.maximum(np.linalg.eigvalsh(_smaller_products(data)), 0)
    return np.concatenate([np.zeros(data.numeric.shape[1] - len(found)), found])


def variance_shares(data: Dataset) -> Vector:
    """The share of the variance that each principal component explains, largest first."""
    squares = _varying_eigenvalues(data)[::-1]
    return np.asarray(squares / squares.sum())


def components_needed(data: Dataset, share: float) -> int:
    """The fewest principal components that explain over `share` of the variance.

    A whole number from 1 is itself the count, as far as the table has that many components.
    """
    if not (isinstance(share, Real) and (0 < share < 1 or (share >= 1 and share % 1 == 0))):
        raise InputError(
            f"tx_n_components must be a share between 0 and 1 or a whole number, not {share!r}."
        )
    if share >= 1:
        return min(int(share), *data.numeric.shape)
    explained = variance_shares(data).cumsum()
    return int(np.count_nonzero(explained[:-1] <= share * (1 + TIE_TOLERANCE))) + 1


@shared
def first_component(data: Dataset) -> Vector:
    """Each row's score on the first principal component, up to a factor of either sign."""
    squares = _varying_eigenvalues(data)
    if len(squares) > 1 and squares[-2] > (1 - TIE_TOLERANCE) * squares[-1]:
        raise Undefined("two principal components tie for first")
    axis = np.linalg.eigh(_smaller_products(data)).eigenvectors[:, -1]
    return axis if is_wide(data) else centred(data).values @ axis


def _varying_eigenvalues(data: Dataset) -> Vector:
    if not centred(data).norms.any():
        raise Undefined("every column is constant")
    return scatter_eigenvalues(data)


@shared
def _smaller_products(data: Dataset) -> Matrix:
    values = centred(data).values
    return values @ values.T if is_wide(data) else scatter(data)
