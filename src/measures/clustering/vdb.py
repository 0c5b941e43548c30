import math

import numpy as np

from metafeatures import Dataset, Undefined, measure
from metafeatures.shared import class_blocks, class_centroids, deviations, require_two_classes


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Davies and Bouldin (1979), A cluster separation measure",
)
def vdb(data: Dataset) -> float:
    """How much classes resemble others.

    Davies-Bouldin index: how much each class resembles the one most like it, on average.
    Resemblance is the sum of two classes' mean distances to their own centroids, over the distance
    between the centroids. Classes whose centroids coincide are not compared.

    High values mean class overlap; values near 0, compact, well separated classes.

    Source: https://doi.org/10.1109/TPAMI.1979.4766909

    >>> vdb(Dataset([[0], [2], [8], [10]], ["a", "a", "b", "b"]))
    0.25
    """
    require_two_classes(data)
    centroids = class_centroids(data)
    residuals = map(deviations, class_blocks(data))
    spreads = np.array([np.linalg.norm(rows, axis=1).mean() for rows in residuals])
    worst = []
    for centroid, spread in zip(centroids, spreads, strict=True):
        distances = np.linalg.norm(centroids - centroid, axis=1)
        apart = distances > 1e-12 * (spread + spreads)  # Anything less is a rounding error.
        if not apart.any():
            raise Undefined("the centroids of all classes coincide")
        worst.append(((spread + spreads[apart]) / distances[apart]).max())
    return float(np.mean(worst))
