from metafeatures import Dataset, measure


@measure(tasks=("regression",))
def target_mean(data: Dataset) -> float:
    """Mean of the target.

    High and low values show the target's location in its own units; a value near 0 suggests that it
    is centred.

    >>> data = Dataset(list(range(3)), [1, 2, 6], task="regression")
    >>> round(target_mean(data), 6)
    3.0
    """
    return float(data.target.mean())
