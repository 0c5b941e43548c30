import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import class_association


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def ns_ratio(data: Dataset) -> float:
    """Noise over signal in the columns.

    Noise-to-signal ratio: the columns' entropy that is not about the class, over that which is. It
    is (mean `attr_ent` - mean `mut_inf`) / mean `mut_inf`.

    High values mean noisy or irrelevant features; values near 0, features that hold little but the
    class.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> round(ns_ratio(data), 4)
    1.0
    """
    columns = class_association(data)
    signal = columns.mean_information()
    return max(0.0, float(np.nanmean(columns.entropy)) / signal - 1)
