from numbers import Integral

import numpy as np

from metafeatures import Dataset, InputError, Undefined, Vector, measure
from metafeatures.shared import class_counts, draw_segments, nearest_rows, read_metric


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def n4(data: Dataset, *, metric: str = "gower", p: float = 2, n_neighbors: int = 1) -> Vector:
    """Neighbour errors between rows.

    For points between rows of the same class, 1 where the nearest rows vote for another class. Each
    class in turn gets as many points as it has rows. A tied vote goes to the first class.

    Its mean is the nonlinearity of the nearest neighbor classifier: high if classes interleave or
    overlap, and low if they are convex and apart.

    Source: https://doi.org/10.1145/3347711

    >>> n4(Dataset([[0], [1], [4], [5]], ["a", "a", "b", "b"])).tolist()
    [0.0, 0.0, 0.0, 0.0]
    """
    if not (isinstance(n_neighbors, Integral) and n_neighbors >= 1):
        raise InputError(f"n_neighbors must be a whole number from 1, not {n_neighbors!r}.")
    if n_neighbors > data.n_rows:
        raise Undefined(f"there are fewer rows than the {n_neighbors} neighbours asked for")
    order = np.argsort(data.target, kind="stable")
    drawn = draw_segments(class_counts(data)[None], data.seed)
    points = drawn._replace(starts=order[drawn.starts], ends=order[drawn.ends])
    votes = data.target[nearest_rows(data, points, read_metric(metric, p), n_neighbors)]
    winners = votes[:, 0] if n_neighbors == 1 else [np.bincount(line).argmax() for line in votes]
    return np.asarray(data.target[order] != winners, np.float64)
