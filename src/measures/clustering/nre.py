import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import class_shares


@measure(tasks=("classification",), range=(0, math.inf))
def nre(data: Dataset) -> float:
    """Entropy of the class shares, in nats.

    High values mean many, balanced classes; low values, few classes or class imbalance.

    >>> round(nre(Dataset([[1], [2]], ["a", "b"])), 4)  # ln 2
    0.6931
    """
    shares = class_shares(data)
    return float(shares @ np.log(1 / shares))
