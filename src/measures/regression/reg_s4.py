import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import nearest_rows, read_metric, target_segments, unit_target


@measure(
    tasks=("regression",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_s4(data: Dataset, *, metric: str = "euclidean", p: float = 2) -> float:
    """Neighbour error between rows.

    The nearest row's mean squared error on points between rows with adjacent targets. The columns
    and the target are scaled to [0, 1], and interpolated together.

    High values mean nonlinearity that the nearest neighbor (1-NN) misses; low values, a smooth
    target.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> data = Dataset([[0], [1]], [0, 1], task="regression")
    >>> round(reg_s4(data), 3)  # The one point is drawn at 0.637: (1 - 0.637) ** 2
    0.132
    """
    target, points = unit_target(data), target_segments(data)
    nearest = nearest_rows(data, points, read_metric(metric, p))[:, 0]
    return float(np.square(points.interpolate(target) - target[nearest]).mean())
