from metafeatures import Dataset, measure
from metafeatures.shared.quantity import target_value_counts


@measure(tasks=("regression",), range=(0, 1))
def target_mode_share(data: Dataset) -> float:
    """Share of the rows at the target's commonest value: high if it piles up at zero or at a cap.

    >>> data = Dataset(list(range(4)), [0, 0, 2, 5], task="regression")
    >>> round(target_mode_share(data), 6)
    0.5
    """
    return int(target_value_counts(data).max()) / data.n_rows
