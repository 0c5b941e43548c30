"""The nearest rows of synthetic points."""

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.distances.bits import Words, count_bits
from metafeatures.shared.distances.neighbours import nearest_limits
from metafeatures.shared.distances.space import (
    Metric,
    fill_distances,
    map_blocks,
    to_sort_keys,
    unit_space,
)
from metafeatures.shared.interpolation import Segments
from metafeatures.shared.kernels import kernel


def nearest_rows(data: Dataset, points: Segments, metric: Metric, k: int = 1) -> Integers:
    """A line for each point: its `k` nearest rows, with columns scaled to [0, 1]."""
    space, n_rows = unit_space(data, metric), data.n_rows
    numbers = np.hstack([space.numbers, points.interpolate(space.numbers)])
    nearest = np.empty((len(points.shares), k), np.intp)

    def search(block: Integers) -> None:
        distances = np.zeros((len(block), n_rows))
        starts, ends, shares = points.starts[block], points.ends[block], points.shares[block]
        _add_flags(space.flags, starts, ends, shares, metric.power, distances)
        fill_distances(numbers, space.flags[:0], space.form, n_rows + block, distances)
        keys = to_sort_keys(distances)
        if k == 1:
            nearest[block, 0] = keys.argmin(axis=1)
        else:
            ranked = (keys.astype(np.int64) << 32) + np.arange(n_rows)
            nearest[block] = np.nonzero(ranked < nearest_limits(keys, k)[:, None])[1].reshape(-1, k)

    map_blocks(data, search, np.arange(len(nearest)))
    return nearest


@kernel
def _add_flags(
    flags: Words, starts: Integers, ends: Integers, shares: Vector, power: float, out: Matrix
) -> None:
    """Add the 0/1 columns' terms. Where a segment's rows differ, every row agrees with one."""
    for i in range(len(out)):
        like_start, like_end = shares[i] ** power, (1 - shares[i]) ** power
        for c in range(len(flags)):
            start = flags[c, starts[i]]
            moving = start ^ flags[c, ends[i]]
            n_moving = count_bits(moving)
            for j in range(out.shape[1]):
                unlike = start ^ flags[c, j]
                n_like_end = count_bits(unlike & moving)
                out[i, j] += (
                    np.int32(count_bits(unlike) - n_like_end)
                    + like_start * np.int32(n_moving - n_like_end)
                    + like_end * np.int32(n_like_end)
                )
