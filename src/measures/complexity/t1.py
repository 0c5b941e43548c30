from itertools import chain

import numpy as np

from metafeatures import Dataset, InputError, Vector, measure
from metafeatures.arrays import Integers, Matrix
from metafeatures.shared import map_distances, neighbours, read_metric, require_two_classes

# Radii are differences of distances in single precision. A row on the surface is covered.
TOLERANCE = 1e-6


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def t1(
    data: Dataset,
    *,
    metric: str = "gower",
    p: float = 2,
    agglomeration_metric: str = "mass",
    agglomeration_reference: str = "center",
) -> float:
    """Spheres needed to cover the classes.

    Share of the spheres, one around each row, that no other absorbs. Each sphere grows until it
    touches that of its nearest row of another class. Then, from the one that covers most rows
    (`mass`) or is widest (`radius`), each remaining sphere absorbs those whose `center`, or `whole`
    body, it covers. Of two that cover equally many rows, the wider goes first.

    High values mean that many hyperspheres are needed, as under class overlap; low values, a few
    compact clusters.

    Source: https://doi.org/10.1145/3347711

    >>> t1(Dataset([[0], [1], [4], [5]], ["a", "a", "b", "b"]))
    0.5
    """
    if agglomeration_metric not in ("mass", "radius"):
        raise InputError(f"agglomeration_metric is mass or radius, not {agglomeration_metric!r}.")
    if agglomeration_reference not in ("center", "whole"):
        raise InputError(
            f"agglomeration_reference is center or whole, not {agglomeration_reference!r}."
        )
    require_two_classes(data)
    distance = read_metric(metric, p)
    found = neighbours(data, distance)
    radii = _radii(found.enemy, found.enemy_distance)

    def cover(rows: Integers, distances: Matrix) -> list[tuple[int, int]]:
        """Each row, with a bit for each other row that its sphere covers."""
        reach = radii[rows, None] - (radii if agglomeration_reference == "whole" else 0)
        inside = distances <= reach + TOLERANCE * found.enemy_distance[rows, None]
        inside[np.arange(len(rows)), rows] = False
        lines = np.packbits(inside, axis=1, bitorder="little")
        bits = (int.from_bytes(line, "little") for line in lines)
        return list(zip(rows.tolist(), bits, strict=True))

    nearest = np.minimum(found.friend_distance, found.enemy_distance)
    reaching = np.flatnonzero(radii + TOLERANCE * found.enemy_distance >= nearest)
    covered = dict(chain(*map_distances(data, distance, cover, reaching)))
    rows = np.array(list(covered), int)
    masses = np.array([bits.bit_count() for bits in covered.values()], int)
    order = np.lexsort([rows, -radii[rows], -masses * (agglomeration_metric == "mass")])
    absorbed = 0
    for row in rows[order].tolist():
        if not absorbed >> row & 1:
            absorbed |= covered[row]
    return 1 - absorbed.bit_count() / data.n_rows


def _radii(enemy: Integers, to_enemy: Vector) -> Vector:
    """Mutual nearest enemies meet half way; any other row's sphere reaches its enemy's sphere."""
    radii = to_enemy / 2
    # Under the rule for ties, every chain of nearest enemies ends in a mutual pair.
    pending = enemy[enemy] != np.arange(len(enemy))
    while len(rows := np.flatnonzero(pending & ~pending[enemy])):
        radii[rows] = to_enemy[rows] - radii[enemy[rows]]
        pending[rows] = False
    return radii
