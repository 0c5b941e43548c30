import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import spearman, varying_columns


@measure(
    tasks=("regression",),
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_c2(data: Dataset) -> float:
    """Mean correlation with the target.

    Mean absolute Spearman correlation with the target, of the columns that are not constant.

    High values mean that most features are relevant by themselves; low values, irrelevant features
    or interactions.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> reg_c2(Dataset([[1, 1], [2, 3], [3, 2]], [0.1, 0.2, 0.4]))  # (1 + 0.5) / 2
    0.75
    """
    return float(np.mean([spearman(data, column) for column in varying_columns(data)]))
