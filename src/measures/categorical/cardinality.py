import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import column_levels


@measure(range=(0, math.inf))
def cardinality(data: Dataset) -> Vector:
    """Number of levels in each categorical column. "Missing" is not one.

    >>> data = Dataset(["x", "x", "y", None])
    >>> cardinality(data).tolist()
    [2.0]
    """
    levels = column_levels(data)
    return levels.total(~levels.is_missing)
