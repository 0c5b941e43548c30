import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import neighbours, read_metric, require_two_classes


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    per_row=True,
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def n2(data: Dataset, *, metric: str = "gower", p: float = 2) -> Vector:
    """Distance to own class against others.

    For each row, a / (a + e): a is the distance to its class's nearest row, e to another's. A row
    alone in its class scores 1. NaN where both distances are 0.

    Values over 0.5 mean that the nearest neighbor is of another class, as under class overlap;
    values near 0, good separability.

    Source: https://doi.org/10.1145/3347711

    >>> n2(Dataset([[0], [1], [4]], ["a", "a", "b"])).tolist()
    [0.2, 0.25, 1.0]
    """
    require_two_classes(data)
    found = neighbours(data, read_metric(metric, p))
    own, total = found.friend_distance, found.friend_distance + found.enemy_distance
    return np.divide(own, np.where(total > 0, total, np.nan), np.ones_like(own), where=own < np.inf)
