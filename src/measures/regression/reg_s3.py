import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import neighbours, read_metric, unit_target


@measure(
    tasks=("regression",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_s3(data: Dataset, *, metric: str = "euclidean", p: float = 2) -> float:
    """Error of the nearest neighbour.

    Mean squared error of predicting each row's target by that of the nearest other row. The columns
    and the target are scaled to [0, 1].

    This is the leave-one-out error of the nearest neighbor (1-NN). High values mean a rough or
    noisy target; low values, a smooth one.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> reg_s3(Dataset([[0], [1], [5], [6]], [0.0, 0.5, 1.0, 1.0]))
    0.125
    """
    target = unit_target(data)
    nearest = neighbours(data, read_metric(metric, p)).nearest
    return float(np.square(target - target[nearest]).mean())
