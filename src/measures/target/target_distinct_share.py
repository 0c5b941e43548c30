import numpy as np

from metafeatures import Dataset, measure


@measure(tasks=("regression",), range=(0, 1))
def target_distinct_share(data: Dataset) -> float:
    """Share of distinct targets.

    Distinct values of the target per row: 1 if it is continuous, and low for counts or ratings.

    High values mean that nearly all targets are unique; low values, a discrete target with many
    ties.

    >>> data = Dataset(list(range(4)), [1, 1, 2, 5], task="regression")
    >>> round(target_distinct_share(data), 6)
    0.75
    """
    return len(np.unique(data.target)) / data.n_rows
