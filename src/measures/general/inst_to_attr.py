import math

from metafeatures import Dataset, measure


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def inst_to_attr(data: Dataset) -> float:
    """Rows per column.

    High values mean many samples for each feature; values under 1, a wide table of high
    dimensionality.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> inst_to_attr(Dataset([[1, 2], [3, 4], [5, 6]]))
    1.5
    """
    return data.n_rows / data.n_columns
