from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels


@measure(range=(0, 1), per_column="levels")
def missing_level_share(data: Dataset) -> Vector:
    """Share of missing categories.

    Share of the cells that are missing in each categorical column.

    High values mean that a categorical feature is mostly missing values; 0 means that it is
    complete.

    >>> data = Dataset(["x", "x", "y", None])
    >>> missing_level_share(data).tolist()
    [0.25]
    """
    levels = column_levels(data)
    return levels.total(levels.counts * levels.is_missing) / data.n_rows
