"""Spheres around the rows, each grown until it touches a sphere of another class."""

import numpy as np

from metafeatures.arrays import Integers, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.distances.neighbours import neighbours
from metafeatures.shared.distances.space import Metric, map_blocks, unit_space


def sphere_radii(data: Dataset, metric: Metric) -> Vector:
    """Mutual nearest enemies meet half way; any other row's sphere reaches its enemy's sphere."""
    found = neighbours(data, metric)
    radii = found.enemy_distance / 2
    # Under the rule for ties, every chain of nearest enemies ends in a mutual pair.
    pending = found.enemy[found.enemy] != np.arange(data.n_rows)
    while len(rows := np.flatnonzero(pending & ~pending[found.enemy])):
        radii[rows] = found.enemy_distance[rows] - radii[found.enemy[rows]]
        pending[rows] = False
    return radii


def covered_rows(data: Dataset, metric: Metric, radii: Vector, *, whole: bool) -> dict[int, int]:
    """The other rows whose centres, or `whole` spheres, lie in each row's sphere, as bits.

    A sphere that is too small to reach any other row is left out.
    """
    found, space = neighbours(data, metric), unit_space(data, metric)

    def cover(rows: Integers) -> dict[int, int]:
        reach = radii[rows, None] - radii if whole else radii[rows, None]
        inside = space.distances(rows).astype(np.float32) <= reach
        inside[np.arange(len(rows)), rows] = False
        lines = np.packbits(inside, axis=1, bitorder="little")
        return {
            row: int.from_bytes(line, "little")
            for row, line in zip(rows.tolist(), lines, strict=True)
        }

    reaching = np.flatnonzero(radii >= np.minimum(found.friend_distance, found.enemy_distance))
    blocks = map_blocks(data, cover, reaching)
    return {row: bits for block in blocks for row, bits in block.items()}
