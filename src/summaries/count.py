from metafeatures import Vector, summary


@summary(empty=0.0)
def count(values: Vector) -> float:
    """Number of elements that are defined.

    >>> count([1, float("nan"), 6])
    2.0
    """
    return float(len(values))
