import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared.column_statistics import column_quartiles
from metafeatures.shared.univariate import fences


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def nr_outliers(data: Dataset, *, whis: float = 1.5) -> float:
    """Number of columns with a value over `whis` interquartile ranges beyond the nearer quartile.

    >>> nr_outliers(Dataset([[1, 1], [2, 2], [3, 3], [4, 4], [5, 50]]))
    1.0
    """
    columns = column_quartiles(data)
    low, high = fences(columns.lower, columns.upper, whis)
    return float(np.count_nonzero((columns.minimum < low) | (columns.maximum > high)))
