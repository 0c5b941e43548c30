import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import column_quartiles, per_column


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def h_mean(data: Dataset) -> Vector:
    """Harmonic mean of each column: 0 if it holds a zero, undefined if it holds a negative value.

    >>> h_mean(Dataset([[2, 0], [6, 3]])).round(6).tolist()
    [3.0, 0.0]
    """
    means = per_column(data, lambda ordered: len(ordered) / (1 / ordered).sum(axis=0))
    means[column_quartiles(data).minimum < 0] = np.nan
    return means
