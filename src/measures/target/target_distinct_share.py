from metafeatures import Dataset, measure
from metafeatures.shared import dense_ranks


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
    return (int(dense_ranks(data.target).max()) + 1) / data.n_rows
