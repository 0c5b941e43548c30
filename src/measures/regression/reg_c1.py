from metafeatures import Dataset, measure
from metafeatures.shared.regression_complexity import column_correlations


@measure(
    tasks=("regression",),
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_c1(data: Dataset) -> float:
    """Greatest absolute Spearman correlation of a column with the target.

    >>> reg_c1(Dataset([[1, 1], [2, 3], [3, 2]], [0.1, 0.2, 0.4]))
    1.0
    """
    return float(column_correlations(data).max())
