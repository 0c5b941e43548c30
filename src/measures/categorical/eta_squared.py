from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels, level_squares


@measure(tasks=("classification", "regression"), range=(0, 1), per_column="levels")
def eta_squared(data: Dataset) -> Vector:
    """Variance explained by categories.

    Share of the target's variance that lies between the levels of each categorical column.
    "Missing" counts as a level. Classes count as 0/1 indicators, whose sums of squares are added.

    This is the correlation ratio of ANOVA. High values mean that the categories differ in their
    mean target, or are so many that they overfit; 0 means equal means.

    >>> data = Dataset(["x", "x", "y", "y"], [0.5, 2.5, 2.5, 4.5])
    >>> eta_squared(data).round(4).tolist()
    [0.5]
    """
    levels = column_levels(data)
    between = levels.total(level_squares(data).square_of_sum / levels.counts)
    return between.clip(0, 1)  # The total sum of squares is the unit.
