from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels, level_correlations


@measure(tasks=("classification", "regression"), range=(0, 1), per_column="levels")
def count_signal(data: Dataset) -> Vector:
    """Signal in how common a level is.

    Absolute Spearman correlation of the target with how common each row's level is. If it is high
    for a categorical column, a count encoding suffices. It is undefined if the levels are equally
    common. "Missing" counts as a level. With over two classes, it is the root of the indicators'
    mean squared correlation, weighted by their variances.

    Low values mean that a category's frequency says nothing about the target.

    >>> data = Dataset(["x", "y", "y", "z"], ["a", "b", "b", "a"])
    >>> count_signal(data).round(4).tolist()
    [1.0]
    """
    return level_correlations(data, scores=column_levels(data).counts)
