import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared.distances.queries import nearest_rows
from metafeatures.shared.distances.space import read_metric
from metafeatures.shared.regression_complexity import target_segments, unit_target


@measure(
    tasks=("regression",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_s4(data: Dataset, *, metric: str = "euclidean", p: float = 2) -> float:
    """The nearest row's mean squared error on points between rows with adjacent targets.

    The columns and the target are scaled to [0, 1], and interpolated together.

    >>> reg_s4(Dataset([[0], [1], [2]], [0.0, 0.5, 1.0])) <= 0.25**2  # At most half a step off.
    True
    """
    target, points = unit_target(data), target_segments(data)
    nearest = nearest_rows(data, points, read_metric(metric, p))[:, 0]
    return float(np.square(points.interpolate(target) - target[nearest]).mean())
