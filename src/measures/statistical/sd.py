import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_variances


@measure(
    range=(0, math.inf),
    per_column="numeric",
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def sd(data: Dataset, *, ddof: int = 1) -> Vector:
    """Standard deviation of each column.

    The divisor is n - `ddof`.

    High values mean a wide spread, or large units; 0 means a constant column. Unequal values call
    for feature scaling.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> sd(Dataset([1, 3, 5])).tolist()
    [2.0]
    """
    return column_variances(data, ddof) ** 0.5
