import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels


@measure(range=(0, math.inf), per_column="levels")
def cardinality(data: Dataset) -> Vector:
    """Levels in each categorical column.

    "Missing" is not one.

    High values mean many categories, which make one-hot encoding wide; low values, flags and short
    lists.

    >>> data = Dataset(["x", "x", "y", None])
    >>> cardinality(data).tolist()
    [2.0]
    """
    levels = column_levels(data)
    return levels.total(~levels.is_missing)
