import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared.classes import class_counts, require_two_classes
from metafeatures.shared.discriminants import centred_class_means


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def gravity(data: Dataset, *, norm_ord: float = 2) -> float:
    """Distance between the mean rows of the largest class and of the smallest other class.

    `norm_ord` is the order of the Minkowski distance. Of classes of equal size, the first label is
    taken.

    >>> gravity(Dataset([[0, 0], [0, 0], [3, 4]], ["a", "a", "b"]))
    5.0
    """
    require_two_classes(data)
    counts = class_counts(data).astype(float)
    largest = counts.argmax()
    counts[largest] = np.inf
    means = centred_class_means(data)
    return float(np.linalg.norm(means[largest] - means[counts.argmin()], norm_ord))
