import math

from metafeatures import Dataset, measure


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def nr_cat(data: Dataset) -> float:
    """Number of categorical columns.

    >>> nr_cat(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    1.0
    """
    return float(data.table.codes.shape[1])
