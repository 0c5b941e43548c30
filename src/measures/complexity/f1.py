from metafeatures import Dataset, Vector, measure
from metafeatures.shared import class_squares, ratio


@measure(
    tasks=("classification",),
    range=(0, 1),
    per_column="numeric",
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def f1(data: Dataset) -> Vector:
    """Class overlap on each column.

    For each column, 1 / (1 + Fisher's ratio): the share of its variance that is within classes. NaN
    for a constant column.

    High values mean class overlap on that feature; values near 0, that it separates the classes by
    itself.

    Source: https://doi.org/10.1145/3347711

    >>> f1(Dataset([[0], [2], [4], [6]], ["a", "a", "b", "b"])).tolist()
    [0.2]
    """
    between, within = class_squares(data)
    return ratio(within, between + within)
