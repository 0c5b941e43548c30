import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.level_association import explained_shares
from metafeatures.shared.levels import column_levels, ratio


@measure(
    tasks=("classification", "regression"),
    range=(-math.inf, 1),
    reference="Kelley (1935), An unbiased correlation ratio measure",
)
def epsilon_squared(data: Dataset) -> Vector:
    """`eta_squared` corrected for chance: 1 - (1 - eta^2) (n - 1) / (n - u), for u levels.

    It is undefined if no level recurs. "Missing" counts as a level. Classes count as 0/1
    indicators, whose sums of squares are added.

    >>> data = Dataset(["x", "x", "y", "y"], [0.5, 2.5, 2.5, 4.5])
    >>> epsilon_squared(data).round(4).tolist()
    [0.25]
    """
    unexplained = (1 - explained_shares(data)) * (data.n_rows - 1)
    return 1 - ratio(unexplained, data.n_rows - column_levels(data).sizes)
