import math

from metafeatures import Dataset, measure
from metafeatures.shared.column_statistics import require_numbers


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def cat_to_num(data: Dataset) -> float:
    """Categorical columns per numeric column.

    >>> cat_to_num(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    0.5
    """
    require_numbers(data)
    return len(data.table.levels) / (data.n_columns - len(data.table.levels))
