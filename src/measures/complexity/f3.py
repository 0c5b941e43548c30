from itertools import combinations

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import class_blocks, class_overlap, require_two_classes


@measure(
    tasks=("classification",),
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def f3(data: Dataset) -> Vector:
    """Rows no single column separates.

    For each pair of classes, the share of their rows that the best column cannot separate. A column
    cannot separate the rows that lie within both classes' ranges.

    High values mean class overlap on every single feature; 0 means separability by one threshold.

    Source: https://doi.org/10.1145/3347711

    >>> f3(Dataset([[0], [2], [1], [4]], ["a", "a", "b", "b"])).tolist()
    [0.5]
    """
    require_two_classes(data)
    shares = []
    for first, second in combinations(class_blocks(data), 2):
        n_inside = class_overlap(first, second)[2]
        shares.append(n_inside[n_inside.argmin()] / (len(first) + len(second)))
    return np.array(shares)
