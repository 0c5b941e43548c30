import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import line_residuals, spearman, varying_columns


@measure(
    tasks=("regression",),
    cost="model",
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_c4(data: Dataset) -> float:
    """Rows that no simple line explains.

    Share of the rows that no column's least-squares line explains, taking columns in turn. Each
    turn fits a line to the remaining rows, on the unused column with the greatest absolute Spearman
    correlation there, and drops the rows within a tenth of the target's range of it.

    High values mean a nonlinear or noisy target; 0 means that simple lines explain every row.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> reg_c4(Dataset([[0], [0], [1], [1]], [0.0, 0.3, 0.9, 1.0]))  # Off by 0.15 and 0.05.
    0.5
    """
    rows, unused = np.arange(data.n_rows), varying_columns(data)
    while unused and len(rows):
        n_before = len(rows)
        # The ranking holds until a column drops a row.
        for column in sorted(unused, key=lambda column: -spearman(data, column, rows)):
            unused.remove(column)
            rows = rows[np.abs(line_residuals(data, column, rows)).round(9) > 0.1]
            if len(rows) < n_before:
                break
    return len(rows) / data.n_rows
