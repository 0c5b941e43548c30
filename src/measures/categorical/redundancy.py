import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import greatest_shared_information, level_entropies, ratio


@measure(range=(0, 1))
def redundancy(data: Dataset, *, max_attr_num: int | None = 200) -> Vector:
    """Greatest share of each categorical column's entropy that one other categorical column tells.

    It is 1 for a copy or a coarsening of another, and undefined for a constant column. "Missing"
    counts as a level. With over `max_attr_num` columns, only pairs that include one of that many,
    drawn at random, are tried.

    >>> data = Dataset([["x", "p"], ["x", "q"], ["y", "r"], ["y", "s"]], types={1: "categorical"})
    >>> redundancy(data).round(4).tolist()
    [1.0, 0.5]
    """
    information = greatest_shared_information(data, max_attr_num)
    return np.minimum(ratio(information, level_entropies(data)), 1.0)
