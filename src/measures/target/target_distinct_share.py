from metafeatures import Dataset, measure
from metafeatures.shared.quantity import target_value_counts


@measure(tasks=("regression",), range=(0, 1))
def target_distinct_share(data: Dataset) -> float:
    """Distinct values of the target per row: 1 if it is continuous, and low for counts or ratings.

    >>> data = Dataset(list(range(4)), [1, 1, 2, 5], task="regression")
    >>> round(target_distinct_share(data), 6)
    0.75
    """
    return len(target_value_counts(data)) / data.n_rows
