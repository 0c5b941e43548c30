import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import class_shares, require_two_classes


@measure(
    tasks=("classification",),
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def c1(data: Dataset) -> float:
    """How balanced the classes are.

    Entropy of the class shares over its greatest possible value: 1 when classes are balanced.

    Low values mean class imbalance.

    Source: https://doi.org/10.1145/3347711

    >>> c1(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "b"]))
    1.0
    """
    require_two_classes(data)
    shares = class_shares(data)
    return min(1.0, float(-shares @ np.log(shares) / np.log(len(shares))))
