import math

from metafeatures import Dataset, Undefined, measure


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def num_to_cat(data: Dataset) -> float:
    """Numeric columns per categorical column.

    Values over 1 mean mostly numeric features; values under 1, mostly categorical ones.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> num_to_cat(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    2.0
    """
    n_categorical = int(data.is_categorical.sum())
    if n_categorical == 0:
        raise Undefined("there is no categorical column")
    return (data.n_columns - n_categorical) / n_categorical
