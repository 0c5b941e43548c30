import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.grouping import class_squares


@measure(
    tasks=("classification",),
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def f1(data: Dataset) -> Vector:
    """For each column, 1 / (1 + Fisher's ratio): the share of its variance that is within classes.

    NaN for a constant column.

    >>> f1(Dataset([[0], [2], [4], [6]], ["a", "a", "b", "b"])).tolist()
    [0.2]
    """
    between, within = class_squares(data)
    total = between + within
    shares: Vector = within / np.where(total > 0, total, np.nan)
    return shares
