from collections.abc import Sequence

from metafeatures import Vector, summary
from metafeatures.shared.univariate import for_each_power


@summary
def powersum(values: Vector, *, p: float | Sequence[float] = 2) -> float:
    """Sum of the values to the power `p`. A list of powers gives an array, with a sum for each.

    >>> powersum([3, -4])
    25.0
    """
    return for_each_power(p, lambda power: (values**power).sum())
