import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import distinct_counts, missing_counts


@measure(
    range=(0, math.inf),
    per_column="table",
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def sparsity(data: Dataset, *, normalize: bool = True) -> Vector:
    """How often a column's values recur.

    How often values recur in each raw column: (n / u - 1) / (n - 1) for u distinct among n. It runs
    from 0, if all differ, to 1 for a constant. `normalize=False` leaves out the division by n - 1.

    High values mean discrete features with many ties; low values, continuous ones. It does not
    count zeros.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> sparsity(Dataset([[1, 7], [2, 7], [3, 7]])).tolist()
    [0.0, 1.0]
    """
    observed = data.n_rows - missing_counts(data).by_column
    with np.errstate(invalid="ignore"):
        repeats: Vector = observed / distinct_counts(data) - 1
        return repeats / (observed - 1) if normalize else repeats
