import math

from metafeatures import Dataset, measure
from metafeatures.shared.quantity import target_spread


@measure(tasks=("regression",), range=(0, math.inf))
def target_sd(data: Dataset) -> float:
    """Standard deviation of the target, with divisor n - 1.

    >>> data = Dataset(list(range(3)), [1, 3, 5], task="regression")
    >>> round(target_sd(data), 6)
    2.0
    """
    return target_spread(data)
