import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_quartiles


@measure(
    range=(0, math.inf),
    per_column="numeric",
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def range(data: Dataset) -> Vector:
    """Range of each column.

    Greatest less least value of each column.

    High values mean large units or outliers; 0 means a constant column. Unequal ranges call for
    feature scaling.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> range(Dataset([[1, 10], [2, 40], [6, 10]])).tolist()
    [5.0, 30.0]
    """
    columns = column_quartiles(data)
    return columns.maximum - columns.minimum
