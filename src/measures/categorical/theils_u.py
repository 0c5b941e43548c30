from metafeatures import Dataset, Vector, measure
from metafeatures.shared import entropy, level_cells


@measure(tasks=("classification", "regression"), range=(0, 1), per_column="levels")
def theils_u(data: Dataset) -> Vector:
    """What categories tell of the target.

    Theil's U: the share of the target's entropy that each categorical column tells. "Missing"
    counts as a level. A regression target is cut into deciles.

    This is the uncertainty coefficient. 1 means that the column determines the target, which may be
    a leak; 0 means independence.

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> theils_u(data).tolist()
    [1.0, 0.0]
    """
    cells = level_cells(data)
    return (cells.information / entropy(cells.class_counts)).clip(0, 1)
