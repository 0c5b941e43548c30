import math

from metafeatures import Dataset, measure


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def nr_num(data: Dataset) -> float:
    """Number of numeric columns.

    High values mean many continuous or count features; 0 means a categorical table.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> nr_num(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    2.0
    """
    return float((~data.is_categorical).sum())
