import bisect

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import line_residuals, spearman, varying_columns


@measure(
    tasks=("regression",),
    cost="model",
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_c3(data: Dataset) -> float:
    """Rows that spoil the best correlation.

    Least share of the rows to drop before some column's Spearman correlation exceeds 0.9. For each
    column, the rows furthest from its least-squares line go first, and how many must go is found by
    bisection. It is 1 if no column gets there.

    High values mean that no single feature follows the target; 0 means that one does so on all
    rows.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> reg_c3(Dataset([[1], [2], [3], [4], [5]], [0.1, 0.2, 0.9, 0.4, 0.5]))
    0.2
    """
    n_rows = data.n_rows

    def n_to_drop(column: int) -> int:
        errors = np.abs(line_residuals(data, column, np.arange(n_rows))).round(
            9
        )  # So that ties hold.
        best_first = np.argsort(errors, kind="stable")

        def is_enough(n_dropped: int) -> bool:
            return spearman(data, column, best_first[: n_rows - n_dropped]) > 0.9

        found = 0 if is_enough(0) else bisect.bisect_left(range(n_rows - 1), True, key=is_enough)
        return found if found < n_rows - 1 else n_rows

    return min(map(n_to_drop, varying_columns(data))) / n_rows
