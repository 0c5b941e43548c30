import math

import numpy as np

from metafeatures import Dataset, InputError, Vector, measure
from metafeatures.arrays import Matrix
from metafeatures.shared.column_statistics import per_column
from metafeatures.shared.univariate import sorted_median


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def mad(data: Dataset, *, factor: float = 1.4826) -> Vector:
    """Median absolute deviation of each column from its median, times `factor`.

    The default factor makes it estimate a normal column's standard deviation.

    >>> mad(Dataset([1, 2, 3, 4, 50])).tolist()
    [1.4826]
    """
    if factor <= 0:
        raise InputError(f"factor must be positive, not {factor!r}.")

    def median_distance(ordered: Matrix) -> Vector:
        distances = np.abs(ordered - sorted_median(ordered))
        distances.sort(axis=0)
        return np.asarray(factor * sorted_median(distances))

    return per_column(data, median_distance)
