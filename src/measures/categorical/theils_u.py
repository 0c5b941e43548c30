from metafeatures import Dataset, Vector, measure
from metafeatures.shared.contingency import entropy
from metafeatures.shared.level_association import level_cells, target_information


@measure(tasks=("classification", "regression"), range=(0, 1))
def theils_u(data: Dataset) -> Vector:
    """Theil's U: the share of the target's entropy that each categorical column tells.

    "Missing" counts as a level. A regression target is cut into deciles.

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> theils_u(data).tolist()
    [1.0, 0.0]
    """
    return (target_information(data) / entropy(level_cells(data).class_counts)).clip(0, 1)
