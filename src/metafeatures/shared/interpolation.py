"""Synthetic rows between real ones."""

from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.shared.kernels import kernel
from metafeatures.shared.twister import STATE_SIZE, draw_below, draw_share, seed_state


class Segments(NamedTuple):
    """Points that each lie a share of the way from one row to another."""

    starts: Integers
    ends: Integers
    shares: Vector

    def interpolate(self, values: Matrix) -> Matrix:
        """The values at the points, given those at the rows along the last axis."""
        start = values.take(self.starts, axis=-1)
        return start + self.shares * (values.take(self.ends, axis=-1) - start)


def draw_segments(sizes: Integers, seed: int) -> Segments:
    """For groups of consecutive rows, as many points as rows, each between two of its group.

    `sizes` is a matrix of the groups' sizes. Its i-th line is drawn from the seed `seed` + i.
    """
    ends, shares = np.empty((2, sizes.sum()), np.intp), np.empty(sizes.sum())
    _draw(np.array(sizes, np.int64, order="C"), seed, np.empty(STATE_SIZE, np.int64), ends, shares)
    return Segments(ends[0], ends[1], shares)


@kernel
def _draw(sizes: Integers, seed: int, state: Integers, ends: Integers, shares: Vector) -> None:
    start = 0
    for line in range(len(sizes)):
        seed_state(state, seed + line)
        for size in sizes[line]:
            for end in range(2):
                for point in range(start, start + size):
                    ends[end, point] = start + draw_below(state, size)
            for point in range(start, start + size):
                shares[point] = draw_share(state)
            start += size
