import numpy as np

from metafeatures import Vector, summary
from metafeatures.shared.univariate import quartiles


@summary
def iq_range(values: Vector) -> float:
    """Interquartile range, with linearly interpolated quartiles.

    >>> iq_range([1, 2, 3, 4, 50])
    2.0
    """
    _, lower, _, upper, _ = quartiles(np.sort(values))
    return float(upper - lower)
