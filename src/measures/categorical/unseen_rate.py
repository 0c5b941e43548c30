from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels


@measure(
    range=(0, 1),
    per_column="levels",
    reference="Good (1953), The population frequencies of species",
)
def unseen_rate(data: Dataset) -> Vector:
    """Chance of an unseen level.

    Chance that a new row brings a new level, for each categorical column. This is the Good-Turing
    estimate: levels seen once, per row. "Missing" counts as a level.

    High values mean that unknown categories will be common at prediction time; 0 means that they
    will be rare.

    Source: https://doi.org/10.1093/biomet/40.3-4.237

    >>> data = Dataset([["x", 1], ["x", 2], ["x", 3], ["y", 4]])
    >>> unseen_rate(data).tolist()
    [0.25]
    """
    data = data.distinct  # A copy of a row would vouch for its original.
    levels = column_levels(data)
    return levels.total(levels.counts == 1) / data.n_rows
