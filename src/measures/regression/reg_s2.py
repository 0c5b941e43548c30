import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import target_segments, unit_scaled


@measure(
    tasks=("regression",),
    range=(0, math.inf),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_s2(data: Dataset) -> float:
    """Distance between similar targets.

    Length of the path through the rows in the order of the target, per row. Distances are
    Euclidean, with columns scaled to [0, 1].

    High values mean that rows with similar targets lie far apart; low values, a smooth function of
    few features.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> reg_s2(Dataset([[0], [4], [2], [4]], [0.1, 0.2, 0.3, 0.4]))  # (1 + 0.5 + 0.5) / 4
    0.5
    """
    data = data.distinct  # A copy of a row would add a step of no length.
    starts, ends, _ = target_segments(data)
    squares = sum((column[ends] - column[starts]) ** 2 for column in unit_scaled(data).T)
    return float(np.sqrt(squares).sum() / data.n_rows)
