from metafeatures import Vector, summary
from metafeatures.shared import variance


@summary
def var(values: Vector, *, ddof: int = 1) -> float:
    """Variance, with divisor n - `ddof`.

    >>> var([1, 3, 5])
    4.0
    """
    return variance(values, ddof)
