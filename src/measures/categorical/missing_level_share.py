from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import column_levels


@measure(range=(0, 1))
def missing_level_share(data: Dataset) -> Vector:
    """Share of the cells that are missing in each categorical column.

    >>> data = Dataset(["x", "x", "y", None])
    >>> missing_level_share(data).tolist()
    [0.25]
    """
    levels = column_levels(data)
    return levels.total(levels.counts * levels.is_missing) / data.n_rows
