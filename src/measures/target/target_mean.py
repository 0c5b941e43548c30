from metafeatures import Dataset, measure


@measure(tasks=("regression",))
def target_mean(data: Dataset) -> float:
    """Mean of the target.

    >>> data = Dataset(list(range(3)), [1, 2, 6], task="regression")
    >>> round(target_mean(data), 6)
    3.0
    """
    return float(data.target.mean())
