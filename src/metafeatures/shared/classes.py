"""How the rows divide among the classes."""

import numpy as np

from metafeatures.arrays import Integers, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.memo import shared


@shared
def class_counts(data: Dataset) -> Integers:
    """The number of rows in each class, in the order of the sorted labels."""
    if data.task != "classification":
        raise Undefined(f"defined for classification, and the task is {data.task}")
    return np.bincount(data.target)


@shared
def class_shares(data: Dataset) -> Vector:
    """The share of the rows in each class."""
    return class_counts(data) / data.n_rows


@shared
def class_rows(data: Dataset) -> tuple[Integers, Integers]:
    """The rows sorted by class; and where each class starts among them, and the last one ends."""
    bounds = np.concatenate([[0], class_counts(data).cumsum()])
    # NumPy sorts 16-bit integers in linear time, and every class number fits.
    return data.target.astype(np.int16).argsort(kind="stable"), bounds


def require_two_classes(data: Dataset) -> None:
    """Make the calling measure undefined where there is nothing to tell apart."""
    if len(class_counts(data)) < 2:
        raise Undefined("there is only one class")
