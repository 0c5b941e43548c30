import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_quartiles, per_column


@measure(
    range=(0, math.inf),
    per_column="numeric",
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def h_mean(data: Dataset) -> Vector:
    """Harmonic mean of each column.

    It is 0 if the column holds a zero, and undefined if it holds a negative value.

    It is an average in the column's units: high only if all values are large, and low if any is
    near 0.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> h_mean(Dataset([[2, 0], [6, 3]])).round(6).tolist()
    [3.0, 0.0]
    """
    means = per_column(data, lambda ordered: len(ordered) / (1 / ordered).sum(axis=0))
    means[column_quartiles(data).minimum < 0] = np.nan
    return means
