from metafeatures import Vector, summary
from metafeatures.shared import quartiles


@summary
def iq_range(values: Vector) -> float:
    """Interquartile range, with linearly interpolated quartiles.

    >>> iq_range([1, 2, 3, 4, 50])
    2.0
    """
    found = quartiles(values)
    return float(found.upper - found.lower)
