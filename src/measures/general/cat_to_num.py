import math

from metafeatures import Dataset, Undefined, measure


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def cat_to_num(data: Dataset) -> float:
    """Categorical columns per numeric column.

    Values over 1 mean mostly categorical features; 0 means only numeric ones.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> cat_to_num(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    0.5
    """
    n_numeric = int((~data.is_categorical).sum())
    if n_numeric == 0:
        raise Undefined("there is no numeric column")
    return (data.n_columns - n_numeric) / n_numeric
