"""The region where two classes overlap: on each column, where both have rows."""

import numpy as np

from metafeatures.arrays import Matrix
from metafeatures.shared.kernels import kernel


@kernel
def class_overlap(first: Matrix, second: Matrix) -> Matrix:
    """Where the ranges of two of `class_blocks` overlap, on each column.

    The three rows of the result are the overlap's low end, its high end, and how many rows of the
    two classes lie in it, ends included. Kernels can call it too.
    """
    columns = range(first.shape[1])
    found = np.empty((5, first.shape[1]))
    low, high, n_inside, least, greatest = found[0], found[1], found[2], found[3], found[4]
    for c in columns:
        low[c], high[c], n_inside[c] = -np.inf, np.inf, 0
    for rows in (first, second):
        for c in columns:
            least[c], greatest[c] = np.inf, -np.inf
        for i in range(len(rows)):
            for c in columns:
                least[c], greatest[c] = min(least[c], rows[i, c]), max(greatest[c], rows[i, c])
        for c in columns:
            low[c], high[c] = max(low[c], least[c]), min(high[c], greatest[c])
    for rows in (first, second):
        for i in range(len(rows)):
            for c in columns:
                n_inside[c] += (low[c] <= rows[i, c]) & (rows[i, c] <= high[c])
    return found[:3]
