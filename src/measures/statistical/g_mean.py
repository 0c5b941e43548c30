import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_quartiles, per_column


@measure(
    range=(0, math.inf),
    per_column="numeric",
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def g_mean(data: Dataset, *, allow_zeros: bool = True, epsilon: float = 1e-10) -> Vector:
    """Geometric mean of each column.

    It is undefined for a column with a negative value. A value under `epsilon` counts as zero. It
    makes the mean 0, or undefined without `allow_zeros`.

    It is an average in the column's units: high for large values, and far below the mean under
    right skew.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> g_mean(Dataset([[2, 0], [8, 3]])).round(6).tolist()
    [4.0, 0.0]
    """
    means = per_column(data, lambda ordered: np.exp(np.log(ordered).sum(axis=0) / len(ordered)))
    least = column_quartiles(data).minimum
    if allow_zeros:
        means[(least >= 0) & (least < epsilon)] = 0
    else:
        means[least <= epsilon] = np.nan
    return means
