import numpy as np

from metafeatures import Vector, summary
from metafeatures.shared.univariate import sorted_median


@summary
def median(values: Vector) -> float:
    """Median.

    >>> median([1, 2, 4, 9])
    3.0
    """
    return float(sorted_median(np.sort(values)))
