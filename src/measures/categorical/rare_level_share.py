from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import column_levels, rare_levels


@measure(range=(0, 1))
def rare_level_share(data: Dataset, *, min_count: int = 10) -> Vector:
    """Share of the levels of each categorical column that have fewer than `min_count` rows.

    "Missing" counts as a level.

    >>> data = Dataset(["x"] * 15 + ["y"] * 5)
    >>> rare_level_share(data).tolist()
    [0.5]
    """
    levels = column_levels(data)
    return levels.total(rare_levels(data, min_count)) / levels.sizes
