from metafeatures import Dataset, Vector, measure
from metafeatures.shared.level_association import explained_shares


@measure(tasks=("classification", "regression"), range=(0, 1))
def eta_squared(data: Dataset) -> Vector:
    """Share of the target's variance that lies between the levels of each categorical column.

    "Missing" counts as a level. Classes count as 0/1 indicators, whose sums of squares are added.

    >>> data = Dataset(["x", "x", "y", "y"], [0.5, 2.5, 2.5, 4.5])
    >>> eta_squared(data).round(4).tolist()
    [0.5]
    """
    return explained_shares(data)
