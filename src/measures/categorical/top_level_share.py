import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels


@measure(range=(0, 1), per_column="levels")
def top_level_share(data: Dataset) -> Vector:
    """Share of the commonest level.

    Share of the rows in the commonest level of each categorical column. "Missing" counts as a
    level.

    High values mean a nearly constant column; low values, no dominant category.

    >>> data = Dataset(["x", "x", "y", None])
    >>> top_level_share(data).tolist()
    [0.5]
    """
    levels = column_levels(data)
    return np.maximum.reduceat(levels.counts, levels.starts) / data.n_rows
