"""Synthetic rows between real ones."""

from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.memo import shared


class Segments(NamedTuple):
    """Points that each lie a share of the way from one row to another."""

    starts: Integers
    ends: Integers
    shares: Vector

    def interpolate(self, values: Matrix) -> Matrix:
        """The values at the points, given those at the rows along the last axis."""
        start = values.take(self.starts, axis=-1)
        return start + self.shares * (values.take(self.ends, axis=-1) - start)


def draw_segments(data: Dataset, sizes: Integers, seed: int) -> Segments:
    """For groups of consecutive rows, as many points as rows, each between two of its group.

    `sizes` is a matrix of the groups' sizes. Its i-th line is drawn from the seed `seed` + i.
    """
    parts, start = [], 0
    for line, line_sizes in enumerate(sizes.tolist()):
        generator = reseeded(data, seed + line)
        for size in line_sizes:
            starts, ends = start + generator.randint(size, size=(2, size))
            parts.append((starts, ends, generator.random_sample(size)))
            start += size
    return Segments(*map(np.concatenate, zip(*parts, strict=True)))


def reseeded(data: Dataset, seed: int) -> np.random.RandomState:
    """The dataset's one `RandomState`, started afresh: far cheaper than making one."""
    generator = _generator(data)
    generator.seed(seed % 2**32)
    return generator


@shared
def _generator(data: Dataset) -> np.random.RandomState:
    return np.random.RandomState(data.seed)
