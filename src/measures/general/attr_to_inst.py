import math

from metafeatures import Dataset, measure


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def attr_to_inst(data: Dataset) -> float:
    """Columns per row.

    High values mean a wide table, with few samples for each feature and a risk of overfitting; low
    values, a tall one.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> attr_to_inst(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    1.5
    """
    return data.n_columns / data.n_rows
