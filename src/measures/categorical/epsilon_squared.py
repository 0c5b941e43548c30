import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels, level_squares, ratio


@measure(
    tasks=("classification", "regression"),
    range=(-math.inf, 1),
    per_column="levels",
    reference="Kelley (1935), An unbiased correlation ratio measure",
)
def epsilon_squared(data: Dataset) -> Vector:
    """Variance explained, beyond chance.

    `eta_squared` corrected for chance: 1 - (1 - eta^2) (n - 1) / (n - u), for u levels. It is
    undefined if no level recurs. "Missing" counts as a level. Classes count as 0/1 indicators,
    whose sums of squares are added.

    High values mean that the categories explain much of the target, an effect size as in ANOVA; 0
    or less, no more than chance.

    Source: https://doi.org/10.1073/pnas.21.9.554

    >>> data = Dataset(["x", "x", "y", "y"], [0.5, 2.5, 2.5, 4.5])
    >>> epsilon_squared(data).round(4).tolist()
    [0.25]
    """
    levels = column_levels(data)
    within = 1 - levels.total(level_squares(data).square_of_sum / levels.counts).clip(0, 1)
    return 1 - ratio(within * (data.n_rows - 1), data.n_rows - levels.sizes)
