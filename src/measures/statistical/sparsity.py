import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import distinct_counts, gap_counts


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def sparsity(data: Dataset, *, normalize: bool = True) -> Vector:
    """How often values recur in each raw column: (n / u - 1) / (n - 1) for u distinct among n.

    It runs from 0, if all differ, to 1 for a constant. `normalize=False` leaves out the division by
    n - 1.

    >>> sparsity(Dataset([[1, 7], [2, 7], [3, 7]])).tolist()
    [0.0, 1.0]
    """
    observed = data.n_rows - gap_counts(data)
    with np.errstate(invalid="ignore"):
        repeats: Vector = observed / distinct_counts(data) - 1
        return repeats / (observed - 1) if normalize else repeats
