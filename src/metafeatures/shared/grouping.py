"""The rows gathered by class."""

import itertools

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.classes import class_counts, class_rows, require_two_classes
from metafeatures.shared.discriminants import class_centroids
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import deviations


@shared
def rows_by_class(data: Dataset) -> Matrix:
    """The numeric view in the order of `class_rows`, row-major."""
    return np.ascontiguousarray(data.numeric[class_rows(data)[0]])


@shared
def class_blocks(data: Dataset) -> list[Matrix]:
    """The rows of the numeric view, as a matrix for each class."""
    rows = rows_by_class(data)
    return [rows[start:stop] for start, stop in itertools.pairwise(class_rows(data)[1].tolist())]


@shared
def class_pairs(data: Dataset) -> tuple[Integers, Integers]:
    """The first and the second class of each pair."""
    require_two_classes(data)
    classes = np.arange(len(class_counts(data)))
    first, second = np.nonzero(classes[:, None] < classes)
    return first.copy(), second.copy()


@shared
def class_squares(data: Dataset) -> tuple[Vector, Vector]:
    """Each column's sum of squares between the classes, and within them."""
    if data.sparse is not None:
        between, within = np.hstack([class_squares(part) for part in data.column_blocks()])
        return between, within
    between = class_counts(data) @ class_centroids(data) ** 2
    return between, np.sum(
        [np.einsum("ij,ij->j", d, d) for d in map(deviations, class_blocks(data))], axis=0
    )
