from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import column_levels


@measure(range=(0, 1), reference="Good (1953), The population frequencies of species")
def unseen_rate(data: Dataset) -> Vector:
    """Chance that a new row brings a new level, for each categorical column.

    This is the Good-Turing estimate: levels seen once, per row. "Missing" counts as a level.

    >>> data = Dataset(["x", "x", "x", "y"])
    >>> unseen_rate(data).tolist()
    [0.25]
    """
    levels = column_levels(data)
    return levels.total(levels.counts == 1) / data.n_rows
