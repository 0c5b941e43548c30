from metafeatures import Dataset, InputError, Vector, measure
from metafeatures.shared import column_levels


@measure(range=(0, 1), per_column="levels")
def rare_row_share(data: Dataset, *, min_count: int = 10) -> Vector:
    """Share of rows in rare levels.

    Share of the rows whose level has fewer than `min_count` rows, in each categorical column.
    "Missing" counts as a level.

    High values mean that much of the data lies in rare categories, where encoders overfit; low
    values, little of it.

    >>> data = Dataset(["x"] * 15 + ["y"] * 5)
    >>> rare_row_share(data).tolist()
    [0.25]
    """
    if min_count < 1:
        raise InputError(f"min_count must be positive, not {min_count!r}.")
    levels = column_levels(data)
    return levels.total(levels.counts * (levels.counts < min_count)) / data.n_rows
