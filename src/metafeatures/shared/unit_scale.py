"""Columns scaled to run from 0 to 1."""

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.memo import shared


@shared
def unit_scaled(data: Dataset) -> Matrix:
    """The numeric view with each column scaled to [0, 1]."""
    return scale_to_unit(data.numeric)


def scale_to_unit(columns: Matrix) -> Matrix:
    """Map each column's least value to 0 and its greatest to 1. A constant column becomes 0."""
    scaled: Matrix = columns - columns.min(axis=0)
    spans = scaled.max(axis=0)
    scaled /= np.where(spans > 0, spans, 1)
    return scaled


@shared
def unit_target(data: Dataset) -> Vector:
    """A regression target scaled to [0, 1]; undefined if it is constant."""
    return scale_to_unit(varying_target(data))


def varying_target(data: Dataset) -> Vector:
    """The target, for measures that are undefined if it is constant."""
    if data.target.min() == data.target.max():
        raise Undefined("the target is constant")
    return data.target
