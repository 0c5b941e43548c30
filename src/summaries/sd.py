import math

from metafeatures import Undefined, Vector, summary
from metafeatures.shared.univariate import variance


@summary
def sd(values: Vector, *, ddof: int = 1) -> float:
    """Standard deviation, with divisor n - `ddof`.

    >>> sd([1, 3, 5])
    2.0
    """
    if len(values) <= ddof:
        raise Undefined(f"a spread needs at least {ddof + 1} values")
    return math.sqrt(variance(values, ddof))
