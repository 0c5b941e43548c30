"""Pairs of items, where an item is one level of one column."""

import numpy as np

from metafeatures.arrays import Integers, Vector
from metafeatures.shared.contingency import as_kernel_codes, cross_table
from metafeatures.shared.kernels import kernel


def exclusive_shares(codes: Integers) -> Vector:
    """For items of different columns, the share of the rows that hold exactly one of the two.

    Ordered by pair of columns, then by the level of each. Rows with a gap in either are left out.
    """
    columns, tops = as_kernel_codes(codes)
    sizes = tops.astype(np.int64) + 1
    shares = np.empty((sizes.sum() ** 2 - sizes @ sizes) // 2)
    _exclusive_shares(columns, tops, shares)
    return shares


@kernel
def _exclusive_shares(columns: Integers, tops: Integers, shares: Vector) -> None:
    filled = 0
    for i in range(len(columns)):
        for j in range(i + 1, len(columns)):
            table = cross_table(columns[i], tops[i], columns[j], tops[j])
            for a in range(1, table.shape[0]):
                for b in range(1, table.shape[1]):
                    shares[filled] = (table[a, 0] + table[0, b] - 2 * table[a, b]) / table[0, 0]
                    filled += 1
