from metafeatures import Vector, summary


@summary
def min(values: Vector) -> float:
    """Least value.

    >>> min([2, 1, 6])
    1.0
    """
    return float(values.min())
