import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import column_quartiles


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def nr_outliers(data: Dataset, *, whis: float = 1.5) -> float:
    """Number of columns with outliers.

    Number of columns with a value over `whis` interquartile ranges beyond the nearer quartile.

    High values mean that many features have outliers, as a box plot shows them; 0 means that none
    has.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> nr_outliers(Dataset([[1, 1], [2, 2], [3, 3], [4, 4], [5, 50]]))
    1.0
    """
    columns = column_quartiles(data)
    low, high = columns.fences(whis)
    return float(np.count_nonzero((columns.minimum < low) | (columns.maximum > high)))
