import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import distinct_counts


@measure(
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def nr_bin(data: Dataset) -> float:
    """Number of binary columns.

    Number of columns, of any type, with exactly two distinct values. "Missing" is not one.

    High values mean many binary or boolean features; 0 means none.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> nr_bin(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    2.0
    """
    return float(np.count_nonzero(distinct_counts(data) == 2))
