import numpy as np

from metafeatures import Vector, summary


@summary
def median(values: Vector) -> float:
    """Median.

    >>> median([1, 2, 4, 9])
    3.0
    """
    return float(np.median(values))
