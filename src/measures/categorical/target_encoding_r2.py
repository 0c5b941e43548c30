import math

import numpy as np

from metafeatures import Dataset, InputError, Vector, measure
from metafeatures.shared import column_levels, level_squares


@measure(
    tasks=("classification", "regression"),
    range=(-math.inf, 1),
    per_column="levels",
    reference="Micci-Barreca (2001), SIGKDD Explorations 3(1)",
)
def target_encoding_r2(data: Dataset, *, smoothing: float = 10) -> Vector:
    """Fit of target encoding.

    Leave-one-out R² of target encoding each categorical column. A row's prediction is the mean
    target of the other rows in its level, together with `smoothing` rows at the overall mean.
    `eta_squared` less this is the encoding's overfit. "Missing" counts as a level. Classes count as
    0/1 indicators, whose sums of squares are added.

    High values mean that mean encoding predicts the target on new rows; 0 or less, that it only
    adds noise.

    Source: https://doi.org/10.1145/507533.507538

    >>> data = Dataset([["x", 1], ["x", 2], ["y", 3], ["y", 4]], [0, 0, 1, 1])
    >>> target_encoding_r2(data, smoothing=1).round(4).tolist()
    [0.75]
    """
    if smoothing <= 0:
        raise InputError(f"smoothing must be positive, not {smoothing!r}.")
    data = data.distinct  # A copy of a row would vouch for its original.
    levels, squares = column_levels(data), level_squares(data)
    # A row with centred target z, in a level that sums to s, misses by (w z - s) / (w - 1).
    w = levels.counts + smoothing
    errors = w**2 * squares.sum_of_squares + (levels.counts - 2 * w) * squares.square_of_sum
    return np.minimum(1 - levels.total(errors / (w - 1) ** 2), 1.0)
