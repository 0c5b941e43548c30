import math

import numpy as np

from metafeatures import Dataset, Undefined, measure
from metafeatures.shared import read_metric, separation


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(-1, 1),
    reference="Lev (1949), The point biserial coefficient of correlation",
)
def pb(data: Dataset, *, dist_metric: str = "euclidean") -> float:
    """Distance against sharing a class.

    Correlation, over pairs of rows, between sharing a class and distance. It is negative when the
    classes lie apart.

    This is the point-biserial correlation. Values near -1 mean good separability; values near 0,
    class overlap.

    Source: https://doi.org/10.1214/aoms/1177730103

    >>> round(pb(Dataset([[0], [1], [3], [4]], ["a", "a", "b", "b"])), 4)  # -sqrt(8 / 11)
    -0.8528
    """
    found = separation(data, read_metric(dist_metric))
    n_pairs, n_same = math.comb(data.n_rows, 2), (found.class_size - 1).sum() // 2
    if n_same == 0:
        raise Undefined("every class has only one row")
    same, different = found.own_sum.sum() / 2, found.between_sum
    mean = (same + different) / n_pairs
    variance = found.squares_sum / n_pairs - mean**2
    if variance <= 1e-13 * mean**2:
        raise Undefined("all rows are equally far apart")
    share = n_same / n_pairs
    difference = same / n_same - different / (n_pairs - n_same)
    return float(np.clip(difference * np.sqrt(share * (1 - share) / variance), -1, 1))
