"""How far rows lie from their own class and from the others."""

from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.classes import class_counts, require_two_classes
from metafeatures.shared.distances.space import Metric, Space, map_blocks
from metafeatures.shared.grouping import class_rows
from metafeatures.shared.memo import shared
from metafeatures.shared.unit_scale import unit_scaled


class Separation(NamedTuple):
    """Distances from each row, with the rows sorted by class."""

    class_size: Vector
    """The number of rows in its own class."""
    own_sum: Vector
    """Their sum over its own class."""
    own_max: Vector
    other_sum: Vector
    """Their sum over the other classes."""
    other_min: Vector
    other_means_sum: Vector
    """The sum, over the other classes, of the mean distance to each."""
    other_means_min: Vector
    squares_sum: Vector
    """The sum of their squares over all rows."""


@shared
def separation(data: Dataset, metric: Metric) -> Separation:
    """One pass over the distances in the numeric view, which only `gower` scales."""
    require_two_classes(data)
    order, bounds = class_rows(data)
    counts, labels = class_counts(data), data.target[order]
    view = unit_scaled(data) if metric.is_gower else data.numeric
    space = Space.of(view[order], metric)
    found = Separation(counts[labels].astype(np.float64), *np.empty((7, data.n_rows)))

    def reduce(rows: Integers) -> None:
        distances = space.distances(rows)
        own = np.arange(len(rows)), labels[rows]
        sums = np.add.reduceat(distances, bounds[:-1], axis=1)
        least = np.minimum.reduceat(distances, bounds[:-1], axis=1)
        found.own_sum[rows] = sums[own]
        found.own_max[rows] = np.maximum.reduceat(distances, bounds[:-1], axis=1)[own]
        found.squares_sum[rows] = (distances[:, None] @ distances[:, :, None]).ravel()
        sums[own], least[own] = 0, np.inf
        means = sums / counts
        found.other_sum[rows] = sums.sum(axis=1)
        found.other_min[rows] = least.min(axis=1)
        found.other_means_sum[rows] = means.sum(axis=1)
        means[own] = np.inf
        found.other_means_min[rows] = means.min(axis=1)

    map_blocks(data, reduce, np.arange(data.n_rows))
    return found
