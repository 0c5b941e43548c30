from metafeatures import Dataset, measure
from metafeatures.shared import spearman, varying_columns


@measure(
    tasks=("regression",),
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_c1(data: Dataset) -> float:
    """Top correlation with the target.

    Greatest absolute Spearman correlation of a column with the target.

    High values mean that one feature has a monotonic relation with the target; low values, that
    none has.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> reg_c1(Dataset([[1, 1], [2, 3], [3, 2]], [0.1, 0.2, 0.4]))
    1.0
    """
    return max(spearman(data, column) for column in varying_columns(data))
