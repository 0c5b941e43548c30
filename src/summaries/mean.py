import numpy as np

from metafeatures import Vector, summary


@summary
def mean(values: Vector) -> float:
    """Arithmetic mean.

    >>> mean([1, 2, 6])
    3.0
    """
    return float(np.add.reduce(values)) / len(values)
