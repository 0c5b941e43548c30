from metafeatures import Vector, summary


@summary
def sum(values: Vector) -> float:
    """Sum.

    >>> sum([1, 2, 6])
    9.0
    """
    return float(values.sum())
