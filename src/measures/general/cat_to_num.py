import math

from metafeatures import Dataset, Undefined, measure


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def cat_to_num(data: Dataset) -> float:
    """Categorical columns per numeric column.

    >>> cat_to_num(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    0.5
    """
    n_categorical = len(data.table.levels)
    if n_categorical == data.n_columns:
        raise Undefined("there is no numeric column")
    return n_categorical / (data.n_columns - n_categorical)
