import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import column_levels, count_groups


@measure(range=(0, 1))
def count_collisions(data: Dataset) -> Vector:
    """Share of the levels of each categorical column that encoding them by their counts loses.

    It is 1 - distinct counts / levels. "Missing" counts as a level.

    >>> data = Dataset(["x", "x", "y", "y"])
    >>> count_collisions(data).tolist()
    [0.5]
    """
    return 1 - np.bincount(count_groups(data).column) / column_levels(data).sizes
