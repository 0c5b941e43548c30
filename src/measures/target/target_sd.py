import math

from metafeatures import Dataset, measure
from metafeatures.shared import variance


@measure(tasks=("regression",), range=(0, math.inf))
def target_sd(data: Dataset) -> float:
    """Standard deviation of the target.

    The divisor is n - 1.

    High values mean a wide spread, or large units; 0 means a constant target.

    >>> data = Dataset(list(range(3)), [1, 3, 5], task="regression")
    >>> round(target_sd(data), 6)
    2.0
    """
    return math.sqrt(variance(data.target))
