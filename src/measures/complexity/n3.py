import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import neighbours, read_metric


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    per_row=True,
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def n3(data: Dataset, *, metric: str = "gower", p: float = 2) -> Vector:
    """Errors of the nearest neighbour.

    For each row, 1 if the nearest other row is of another class, and otherwise 0.

    Its mean is the leave-one-out error of the nearest neighbor classifier (1-NN): high under class
    overlap or label noise, and low with good separability.

    Source: https://doi.org/10.1145/3347711

    >>> n3(Dataset([[0], [1], [4]], ["a", "a", "b"])).tolist()
    [0.0, 0.0, 1.0]
    """
    nearest = neighbours(data, read_metric(metric, p)).nearest
    return np.asarray(data.target[nearest] != data.target, np.float64)
