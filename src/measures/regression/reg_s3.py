import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared.distances.neighbours import neighbours
from metafeatures.shared.distances.space import read_metric
from metafeatures.shared.regression_complexity import unit_target


@measure(
    tasks=("regression",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_s3(data: Dataset, *, metric: str = "euclidean", p: float = 2) -> float:
    """Mean squared error of predicting each row's target by that of the nearest other row.

    The columns and the target are scaled to [0, 1].

    >>> reg_s3(Dataset([[0], [1], [5], [6]], [0.0, 0.5, 1.0, 1.0]))
    0.125
    """
    target = unit_target(data)
    nearest = neighbours(data, read_metric(metric, p)).nearest
    return float(np.square(target - target[nearest]).mean())
