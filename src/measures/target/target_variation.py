import math

from metafeatures import Dataset, Undefined, measure
from metafeatures.shared import variance


@measure(tasks=("regression",), range=(0, math.inf))
def target_variation(data: Dataset) -> float:
    """The target's spread over its mean.

    The target's coefficient of variation: its standard deviation over its absolute mean.

    High values mean a target that varies much for its size; low values, one that stays near its
    mean.

    >>> data = Dataset(list(range(3)), [2, 4, 6], task="regression")
    >>> round(target_variation(data), 6)
    0.5
    """
    spread, mean = math.sqrt(variance(data.target)), abs(float(data.target.mean()))
    # A centred target has a mean of rounding noise, which would give an arbitrary quotient.
    if mean <= 1e-12 * spread:
        raise Undefined("the target's mean is 0")
    return spread / mean
