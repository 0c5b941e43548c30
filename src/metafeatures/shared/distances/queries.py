"""The nearest rows of points that are not in the table."""

import numpy as np

from metafeatures.arrays import Integers, Matrix
from metafeatures.dataset import Dataset
from metafeatures.shared.distances.neighbours import nearest_limits
from metafeatures.shared.distances.space import Metric, Space, map_blocks
from metafeatures.shared.unit_scale import unit_scaled


def nearest_rows(data: Dataset, points: Matrix, metric: Metric, k: int = 1) -> Integers:
    """A line for each point: its `k` nearest rows, with columns scaled to [0, 1]."""
    n_rows = data.n_rows
    space = Space.of(np.vstack([unit_scaled(data), points]), metric)
    nearest = np.empty((len(points), k), np.intp)

    def search(block: Integers) -> None:
        grades = space.grades(n_rows + block, n_rows)
        if k == 1:
            nearest[block, 0] = grades.argmin(axis=1)
        else:
            keys = (grades.astype(np.int64) << 32) + np.arange(n_rows)
            nearest[block] = np.nonzero(keys < nearest_limits(grades, k)[:, None])[1].reshape(-1, k)

    map_blocks(data, search, np.arange(len(points)))
    return nearest
