import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_quartiles


@measure(
    range=(0, math.inf),
    per_column="numeric",
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def iq_range(data: Dataset) -> Vector:
    """Interquartile range of each column.

    The quartiles are linearly interpolated.

    The IQR is a spread that ignores outliers: high if the middle half of the values is wide, and 0
    if it is constant.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> iq_range(Dataset([1, 2, 3, 4, 50])).tolist()
    [2.0]
    """
    columns = column_quartiles(data)
    return columns.upper - columns.lower
