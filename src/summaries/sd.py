import math

from metafeatures import Vector, summary
from metafeatures.shared import variance


@summary
def sd(values: Vector, *, ddof: int = 1) -> float:
    """Standard deviation, with divisor n - `ddof`.

    >>> sd([1, 3, 5])
    2.0
    """
    return math.sqrt(variance(values, ddof))
