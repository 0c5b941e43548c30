from metafeatures import Undefined, Vector, summary
from metafeatures.shared.univariate import variance


@summary
def var(values: Vector, *, ddof: int = 1) -> float:
    """Variance, with divisor n - `ddof`.

    >>> var([1, 3, 5])
    4.0
    """
    if len(values) <= ddof:
        raise Undefined(f"a spread needs at least {ddof + 1} values")
    return float(variance(values, ddof))
