import numpy as np

from metafeatures import Dataset, Undefined, Vector, measure
from metafeatures.shared import column_levels, paired_columns, ratio


@measure(range=(0, 1), per_column="levels")
def redundancy(data: Dataset, *, max_attr_num: int | None = 200) -> Vector:
    """Redundancy among categories.

    Greatest share of each categorical column's entropy that one other categorical column tells. It
    is 1 for a copy or a coarsening of another, and undefined for a constant column. "Missing"
    counts as a level. With over `max_attr_num` columns, only pairs that include one of that many,
    drawn at random, are tried.

    High values mean duplicate or nested categorical features; low values, independent ones.

    >>> data = Dataset([["x", "p"], ["x", "q"], ["y", "r"], ["y", "s"]], types={1: "categorical"})
    >>> redundancy(data).round(4).tolist()
    [1.0, 0.5]
    """
    levels = column_levels(data)
    entropies, n_columns = levels.entropies, len(levels.sizes)
    if n_columns < 2:
        raise Undefined("there is only one categorical column")
    greatest, untried = np.zeros(n_columns), np.ones(n_columns, bool)
    for column in paired_columns(data, n_columns, max_attr_num):
        untried[column] = False
        others = np.flatnonzero(untried)
        information = entropies[column] + entropies[others] - levels.joint_entropies(column, others)
        greatest[others] = np.maximum(greatest[others], information)
        greatest[column] = information.max(initial=greatest[column])
    return np.minimum(ratio(greatest, entropies), 1.0)
