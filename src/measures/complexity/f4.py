from itertools import combinations

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.arrays import Matrix
from metafeatures.shared import class_blocks, class_overlap, kernel, require_two_classes


@measure(
    tasks=("classification",),
    cost="model",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def f4(data: Dataset) -> Vector:
    """Rows no chain of columns separates.

    For each pair of classes, the share of their rows that the columns in turn cannot separate. Each
    turn takes the unused column with the fewest remaining rows within both classes' ranges, the
    first on ties, and keeps only those rows.

    High values mean class overlap that the features together cannot resolve; 0 means separability
    by a chain of thresholds.

    Source: https://doi.org/10.1145/3347711

    >>> f4(Dataset([[0, 3], [2, 0], [1, 2], [4, -1]], ["a", "a", "b", "b"])).tolist()
    [0.0]
    """
    require_two_classes(data)
    pairs = combinations(class_blocks(data), 2)
    return np.array([_n_inseparable(a.copy(), b.copy()) / (len(a) + len(b)) for a, b in pairs])


@kernel
def _n_inseparable(first: Matrix, second: Matrix) -> int:
    unused = list(range(first.shape[1]))
    while unused and len(first) and len(second):
        overlap = class_overlap(first, second)
        low, high, n_inside = overlap[0], overlap[1], overlap[2]
        best = unused[0]
        for column in unused:
            if n_inside[column] < n_inside[best]:
                best = column
        if n_inside[best] == len(first) + len(second):
            return len(first) + len(second)
        unused.remove(best)
        first = _keep_within(first, best, low[best], high[best])
        second = _keep_within(second, best, low[best], high[best])
    # Once a class is gone, a further turn finds no overlap.
    return 0 if unused else len(first) + len(second)


@kernel
def _keep_within(rows: Matrix, column: int, low: float, high: float) -> Matrix:
    """The rows whose value in `column` is from `low` to `high`, moved to the front in place."""
    n_kept = 0
    for i in range(len(rows)):
        if low <= rows[i, column] <= high:
            for c in range(rows.shape[1]):
                rows[n_kept, c] = rows[i, c]
            n_kept += 1
    return rows[:n_kept]
