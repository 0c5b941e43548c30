"""The spread of the numeric view: its scatter matrix and principal components."""

from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import deviations

TIE_TOLERANCE = 1e-9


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


def degrees_of_freedom(data: Dataset, ddof: int) -> int:
    """The divisor that turns sums of products into covariances."""
    if data.n_rows <= ddof:
        raise Undefined(f"a spread needs at least {ddof + 1} rows")
    return data.n_rows - ddof


def is_wide(data: Dataset) -> bool:
    """Whether the products of the rows make a smaller matrix than those of the columns."""
    return len(data.numeric.T) > data.n_rows


@shared
def scatter_eigenvalues(data: Dataset) -> Vector:
    """The sum of squares along each principal component, ascending: one for each column."""
    found = np.maximum(np.linalg.eigvalsh(_smaller_products(data)), 0)
    return np.concatenate([np.zeros(data.numeric.shape[1] - len(found)), found])


def variance_share(data: Dataset, component: int) -> float:
    """The share of the variance along a principal component, counted from 1; 0 past the last."""
    squares = _varying_eigenvalues(data)
    return float(squares[-component] / squares.sum()) if component <= len(squares) else 0.0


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
