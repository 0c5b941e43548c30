from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels


@measure(range=(0, 1), per_column="levels")
def cardinality_ratio(data: Dataset) -> Vector:
    """Levels per row.

    Levels per row in each categorical column: near 1 for an identifier. "Missing" is not one.

    High values mean high-cardinality columns whose categories seldom recur; low values, many rows
    for each category.

    >>> data = Dataset(["x", "x", "y", None])
    >>> cardinality_ratio(data).tolist()
    [0.5]
    """
    levels = column_levels(data)
    return levels.total(~levels.is_missing) / data.n_rows
