from metafeatures import Dataset, InputError, Vector, measure
from metafeatures.shared import column_levels


@measure(range=(0, 1), per_column="levels")
def rare_level_share(data: Dataset, *, min_count: int = 10) -> Vector:
    """Share of levels that are rare.

    Share of the levels of each categorical column that have fewer than `min_count` rows. "Missing"
    counts as a level.

    High values mean a long tail of rare categories; 0 means that all are well observed.

    >>> data = Dataset(["x"] * 15 + ["y"] * 5)
    >>> rare_level_share(data).tolist()
    [0.5]
    """
    if min_count < 1:
        raise InputError(f"min_count must be positive, not {min_count!r}.")
    levels = column_levels(data)
    return levels.total(levels.counts < min_count) / levels.sizes
