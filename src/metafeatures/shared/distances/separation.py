"""How far rows lie from their own class and from the others."""

import functools
import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Vector, read_only
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.classes import class_counts, class_rows, require_two_classes
from metafeatures.shared.distances.space import Metric, Space, split_rows
from metafeatures.shared.kernels import map_threads
from metafeatures.shared.memo import shared
from metafeatures.shared.unit_scale import unit_scaled


@dataclass
class Separation:
    """Sums and extremes of the distances. Vectors have the rows sorted by class."""

    class_size: Integers
    """The number of rows in each row's class."""
    own_sum: Vector
    """Each row's total distance to its own class."""
    nearest_mean: Vector
    """Each row's least mean distance to another class."""
    greatest_within: float = 0.0
    least_between: float = math.inf
    between_sum: float = 0.0
    """Over the pairs of rows of different classes."""
    means_sum: float = 0.0
    """Over the pairs of classes, of the mean distance between their rows."""
    squares_sum: float = 0.0
    """Over all pairs of rows."""


class _Part(NamedTuple):
    """What some of a class's rows see of the rows before them."""

    column_sums: Vector
    greatest_within: float
    least_between: float
    squares_sum: float


@shared
def separation(data: Dataset, metric: Metric) -> Separation:
    """One pass over each pair of rows of the numeric view, which only `gower` scales."""
    require_two_classes(data)
    order, bounds = class_rows(data)
    counts = class_counts(data)
    space = Space.of(unit_scaled(data) if metric.is_gower else data.numeric, metric).take(order)
    sizes = np.repeat(counts, counts)
    found = Separation(sizes, np.zeros(data.n_rows), np.full(data.n_rows, np.inf))

    for label, (start, stop) in enumerate(itertools.pairwise(bounds.tolist())):
        look_back = functools.partial(_look_back, space, bounds[: label + 2], found)
        parts = map_threads(data, look_back, split_rows(np.arange(start, stop), stop))
        sums = functools.reduce(np.add, (part.column_sums for part in parts))
        means, nearest = sums[:start] / (stop - start), found.nearest_mean[:start]
        np.minimum(nearest, means, out=nearest)
        found.own_sum[start:stop] += sums[start:]
        found.between_sum += sums[:start].sum()
        found.means_sum += (means / sizes[:start]).sum()
        for part in parts:
            found.greatest_within = max(found.greatest_within, part.greatest_within)
            found.least_between = min(found.least_between, part.least_between)
            found.squares_sum += part.squares_sum
    if not math.isfinite(found.squares_sum):
        raise Undefined("the values are too large to square")
    read_only((found.class_size, found.own_sum, found.nearest_mean))
    return found


def _look_back(space: Space, bounds: Integers, found: Separation, blocks: list[Integers]) -> _Part:
    """Measure from rows of the last class in `bounds`, and fill in their own sums in `found`."""
    start, earlier_sizes = bounds[-2], bounds[1:-1] - bounds[:-2]
    column_sums, greatest, least, squares = np.zeros(bounds[-1]), 0.0, math.inf, 0.0
    for rows in blocks:
        first, stop = rows[0], rows[-1] + 1
        distances = space.distances(rows, stop)
        sums = np.add.reduceat(distances, bounds[:-1], axis=1)
        found.own_sum[rows] = sums[:, -1]
        found.nearest_mean[rows] = (sums[:, :-1] / earlier_sizes).min(axis=1, initial=np.inf)
        column_sums[:first] += distances[:, :first].sum(axis=0)
        greatest = max(greatest, distances[:, start:].max())
        least = distances[:, :start].min(initial=least)
        twice = distances[:, first:]
        squares += np.vdot(distances, distances) - np.vdot(twice, twice) / 2
    return _Part(column_sums, greatest, least, squares)
