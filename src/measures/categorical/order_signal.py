import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels, level_correlations


@measure(tasks=("classification", "regression"), range=(0, 1), per_column="levels")
def order_signal(data: Dataset) -> Vector:
    """Signal in the order of levels.

    Absolute Spearman correlation of the target with each categorical column's order of levels. If
    it is high, an ordinal encoding suffices. Levels are sorted, or in an ordered category's own
    order, with "missing" last. With over two classes, it is the root of the indicators' mean
    squared correlation, weighted by their variances.

    Low values mean that label encoding gives an order that is of no use.

    >>> data = Dataset(["x", "x", "y", "y"], [2.5, 2.5, 0.5, 0.5])
    >>> order_signal(data).round(4).tolist()
    [1.0]
    """
    return level_correlations(data, scores=np.arange(len(column_levels(data).counts)))
