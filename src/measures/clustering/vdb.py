import math

import numpy as np

from metafeatures import Dataset, Undefined, measure
from metafeatures.shared.classes import require_two_classes
from metafeatures.shared.discriminants import centred_class_means
from metafeatures.shared.grouping import class_deviations


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Davies and Bouldin (1979), A cluster separation measure",
)
def vdb(data: Dataset) -> float:
    """Davies-Bouldin index: how much each class resembles the one most like it, on average.

    Resemblance is the sum of two classes' mean distances to their own centroids, over the distance
    between the centroids. Classes whose centroids coincide are not compared.

    >>> vdb(Dataset([[0], [2], [8], [10]], ["a", "a", "b", "b"]))
    0.25
    """
    require_two_classes(data)
    centroids = centred_class_means(data)
    spreads = np.array([np.linalg.norm(rows, axis=1).mean() for rows in class_deviations(data)])
    worst = []
    for centroid, spread in zip(centroids, spreads, strict=True):
        gaps = np.linalg.norm(centroids - centroid, axis=1)
        apart = gaps > 1e-12 * (spread + spreads)  # Anything less is a rounding error.
        if not apart.any():
            raise Undefined("the centroids of all classes coincide")
        worst.append(((spread + spreads[apart]) / gaps[apart]).max())
    return float(np.mean(worst))
