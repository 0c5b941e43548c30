import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import class_centroids, class_counts, require_two_classes


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def gravity(data: Dataset, *, norm_ord: float = 2) -> float:
    """Distance of largest to smallest class.

    Distance between the mean rows of the largest class and of the smallest other class. `norm_ord`
    is the order of the Minkowski distance. Of classes of equal size, the first label is taken.

    High values mean that the majority and minority classes lie far apart, in the columns' units;
    low values suggest class overlap.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> gravity(Dataset([[0, 0], [0, 0], [3, 4]], ["a", "a", "b"]))
    5.0
    """
    require_two_classes(data)
    counts = class_counts(data).astype(float)
    largest = counts.argmax()
    counts[largest] = np.inf
    means = class_centroids(data)
    return float(np.linalg.norm(means[largest] - means[counts.argmin()], norm_ord))
