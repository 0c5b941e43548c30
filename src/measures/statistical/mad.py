import math

import numpy as np

from metafeatures import Dataset, InputError, Vector, measure
from metafeatures.arrays import Matrix
from metafeatures.shared import per_column


@measure(
    range=(0, math.inf),
    per_column="numeric",
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def mad(data: Dataset, *, factor: float = 1.4826) -> Vector:
    """Robust spread of each column.

    Median absolute deviation of each column from its median, times `factor`. The default factor
    makes it estimate a normal column's standard deviation.

    It is a robust spread: high if typical values lie far from the median, and 0 if most are equal.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> mad(Dataset([1, 2, 3, 4, 50])).tolist()
    [1.4826]
    """
    if factor <= 0:
        raise InputError(f"factor must be positive, not {factor!r}.")

    def median_distance(ordered: Matrix) -> Vector:
        below, above = (len(ordered) - 1) // 2, len(ordered) // 2
        distances = np.abs(ordered - (ordered[below] + ordered[above]) / 2)
        distances.sort(axis=0)
        return np.asarray(factor * (distances[below] + distances[above]) / 2)

    return per_column(data, median_distance)
