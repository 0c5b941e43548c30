import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared.contingency import column_entropies, mean_class_information


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def ns_ratio(data: Dataset) -> float:
    """Noise-to-signal ratio: the columns' entropy that is not about the class, over that which is.

    It is (mean `attr_ent` - mean `mut_inf`) / mean `mut_inf`.

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> round(ns_ratio(data), 4)
    1.0
    """
    signal = mean_class_information(data)
    entropies = column_entropies(data)
    return max(0.0, float(entropies[~np.isnan(entropies)].mean()) / signal - 1)
