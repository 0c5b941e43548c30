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


def draw_segments(rows: Integers, generator: np.random.RandomState) -> Segments:
    """As many points as `rows`, each at a uniform place between two of them drawn at random."""
    starts, ends = rows[generator.randint(len(rows), size=(2, len(rows)))]
    return Segments(starts, ends, generator.random_sample(len(rows)))


def reseeded(data: Dataset, seed: int) -> np.random.RandomState:
    """The dataset's one `RandomState`, started afresh: far cheaper than making one."""
    generator = _generator(data)
    generator.seed(seed % 2**32)
    return generator


@shared
def _generator(data: Dataset) -> np.random.RandomState:
    return np.random.RandomState(data.seed)
