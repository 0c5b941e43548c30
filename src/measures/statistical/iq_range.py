import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import column_quartiles


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def iq_range(data: Dataset) -> Vector:
    """Interquartile range of each column, with linearly interpolated quartiles.

    >>> iq_range(Dataset([1, 2, 3, 4, 50])).tolist()
    [2.0]
    """
    columns = column_quartiles(data)
    return columns.upper - columns.lower
