import math

from metafeatures import Dataset, measure


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def nr_cat(data: Dataset) -> float:
    """Number of categorical columns.

    High values mean many nominal features to encode; 0 means a numeric table.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> nr_cat(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    1.0
    """
    return float(data.is_categorical.sum())
