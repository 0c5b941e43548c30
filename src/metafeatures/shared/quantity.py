"""The distribution of a regression target."""

import math

import numpy as np

from metafeatures.arrays import Integers, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import variance


@shared
def sorted_target(data: Dataset) -> Vector:
    """The target, ascending."""
    return np.sort(data.target)


@shared
def target_value_counts(data: Dataset) -> Integers:
    """How often each distinct value of the target occurs, from the least value up."""
    return np.asarray(np.unique(sorted_target(data), return_counts=True)[1])


def varying_target(data: Dataset) -> Vector:
    """The target, for measures that are undefined if it is constant."""
    if data.target.min() == data.target.max():
        raise Undefined("the target is constant")
    return data.target


def target_spread(data: Dataset) -> float:
    """The target's standard deviation, with divisor n - 1."""
    if data.n_rows < 2:
        raise Undefined("a spread needs at least 2 rows")
    return math.sqrt(variance(data.target, 1))
