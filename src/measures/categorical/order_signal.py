from metafeatures import Dataset, Vector, measure
from metafeatures.shared.level_association import centred_ranks, rank_correlations
from metafeatures.shared.levels import column_levels


@measure(tasks=("classification", "regression"), range=(0, 1))
def order_signal(data: Dataset) -> Vector:
    """Absolute Spearman correlation of the target with each categorical column's order of levels.

    If it is high, an ordinal encoding suffices. Levels are sorted, or in an ordered category's own
    order, with "missing" last. With over two classes, it is the root of the indicators' mean
    squared correlation, weighted by their variances.

    >>> data = Dataset(["x", "x", "y", "y"], [2.5, 2.5, 0.5, 0.5])
    >>> order_signal(data).round(4).tolist()
    [1.0]
    """
    return rank_correlations(data, centred_ranks(column_levels(data).counts, data.n_rows))
