import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import column_variances


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def sd(data: Dataset, *, ddof: int = 1) -> Vector:
    """Standard deviation of each column, with divisor n - `ddof`.

    >>> sd(Dataset([1, 3, 5])).tolist()
    [2.0]
    """
    return column_variances(data, ddof) ** 0.5
