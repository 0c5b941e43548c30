import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared.classes import class_counts, require_two_classes
from metafeatures.shared.discriminants import covariance_log_determinants


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def sd_ratio(data: Dataset, *, ddof: int = 1) -> float:
    """How much the classes' covariance matrices differ: 1 if they are equal, and more otherwise.

    It is exp(M / (d (n - K))) for n rows, d columns and K classes, where M is Box's statistic with
    its small-sample correction.

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(sd_ratio(data), 6)
    1.0
    """
    require_two_classes(data)
    log_dets = covariance_log_determinants(data, ddof)
    freedom = class_counts(data) - 1
    d, total = data.numeric.shape[1], freedom.sum()
    weight = (2 * d**2 + 3 * d - 1) / (6 * (d + 1) * (len(freedom) - 1))
    correction = 1 - weight * ((1 / freedom).sum() - 1 / total)
    box_m = correction * (freedom @ (log_dets.pooled - log_dets.classes))
    return float(np.exp(box_m / (d * total)))
