from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import column_levels, rare_levels


@measure(range=(0, 1))
def rare_row_share(data: Dataset, *, min_count: int = 10) -> Vector:
    """Share of the rows whose level has fewer than `min_count` rows, in each categorical column.

    "Missing" counts as a level.

    >>> data = Dataset(["x"] * 15 + ["y"] * 5)
    >>> rare_row_share(data).tolist()
    [0.25]
    """
    levels = column_levels(data)
    return levels.total(levels.counts * rare_levels(data, min_count)) / data.n_rows
