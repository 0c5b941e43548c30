import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import class_counts, require_two_classes


@measure(
    tasks=("classification",),
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def c2(data: Dataset) -> float:
    """How imbalanced the classes are.

    1 - 1 / imbalance ratio: 0 when classes are balanced. For K classes, the ratio is (K - 1) / K
    times the sum of each class's rows over the others'.

    Values near 1 mean severe class imbalance.

    Source: https://doi.org/10.1145/3347711

    >>> round(c2(Dataset([[1], [2], [3]], ["a", "a", "b"])), 9)  # The ratio is (2 + 1/2) / 2.
    0.2
    """
    require_two_classes(data)
    counts = class_counts(data)
    ratio = np.mean((len(counts) - 1) * counts / (data.n_rows - counts))
    return max(0.0, float(1 - 1 / ratio))
