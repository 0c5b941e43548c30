from metafeatures import Vector, summary


@summary
def range(values: Vector) -> float:
    """Greatest less least value.

    >>> range([2, 1, 6])
    5.0
    """
    return float(values.max() - values.min())
