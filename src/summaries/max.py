from metafeatures import Vector, summary


@summary
def max(values: Vector) -> float:
    """Greatest value.

    >>> max([2, 1, 6])
    6.0
    """
    return float(values.max())
