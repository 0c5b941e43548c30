"""The region where two classes overlap: on each column, where both have rows."""

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.classes import class_rows
from metafeatures.shared.grouping import class_pairs, rows_by_class
from metafeatures.shared.kernels import kernel, map_threads
from metafeatures.shared.memo import shared

CELLS_PER_TASK = 1 << 20


@shared
def class_extremes(data: Dataset) -> tuple[Matrix, Matrix]:
    """The least and the greatest value of each class on each column."""
    rows, starts = rows_by_class(data), class_rows(data)[1][:-1]
    return np.minimum.reduceat(rows, starts), np.maximum.reduceat(rows, starts)


def share_left_in_overlap(data: Dataset, n_steps: int) -> Vector:
    """For each pair of classes, the share of its rows that stay through `n_steps` steps.

    A step takes the unused column with the fewest of the remaining rows in their overlap, the
    first on ties, and keeps only those rows.
    """
    first, second = class_pairs(data)
    rows, bounds = rows_by_class(data), class_rows(data)[1]
    sizes = np.diff(bounds)
    n_kept = np.empty(len(first))
    n_pairs = max(1, CELLS_PER_TASK * len(sizes) // (2 * rows.size))

    def narrow(start: int) -> None:
        part = slice(start, start + n_pairs)
        members = np.empty((2, sizes.max()), np.intp)
        work = np.empty((6, rows.shape[1]))
        _narrow(rows, bounds, first[part], second[part], n_steps, members, work, n_kept[part])

    map_threads(data, narrow, range(0, len(first), n_pairs))
    shares: Vector = n_kept / (sizes[first] + sizes[second])
    return shares


@kernel
def _narrow(
    rows: Matrix,
    bounds: Integers,
    first: Integers,
    second: Integers,
    n_steps: int,
    members: Integers,
    work: Matrix,
    n_kept: Vector,
) -> None:
    columns = range(rows.shape[1])
    low, high, least, greatest = work[0], work[1], work[2], work[3]
    n_inside, handicap = work[4], work[5]
    for pair in range(len(first)):
        starts = bounds[first[pair]], bounds[second[pair]]
        sizes = bounds[first[pair] + 1] - starts[0], bounds[second[pair] + 1] - starts[1]
        for side in range(2):
            for i in range(sizes[side]):
                members[side, i] = starts[side] + i
        for c in columns:
            handicap[c] = 0

        for _ in range(n_steps):
            for c in columns:
                low[c], high[c], n_inside[c] = -np.inf, np.inf, handicap[c]
            for side in range(2):
                for c in columns:
                    least[c], greatest[c] = np.inf, -np.inf
                for i in range(sizes[side]):
                    row = members[side, i]
                    for c in columns:
                        value = rows[row, c]
                        least[c], greatest[c] = min(least[c], value), max(greatest[c], value)
                for c in columns:
                    low[c], high[c] = max(low[c], least[c]), min(high[c], greatest[c])
            for side in range(2):
                for i in range(sizes[side]):
                    row = members[side, i]
                    for c in columns:
                        n_inside[c] += (low[c] <= rows[row, c]) & (rows[row, c] <= high[c])

            best = 0
            for c in columns:
                if n_inside[c] < n_inside[best]:
                    best = c
            n_kept[pair], handicap[best] = n_inside[best], np.inf
            if n_inside[best] == 0 or n_inside[best] == sizes[0] + sizes[1]:
                break
            for side in range(2):
                kept = 0
                for i in range(sizes[side]):
                    members[side, kept] = row = members[side, i]
                    kept += (low[best] <= rows[row, best]) & (rows[row, best] <= high[best])
                sizes = (kept, sizes[1]) if side == 0 else (sizes[0], kept)
