from metafeatures import Dataset, measure
from metafeatures.shared.regression_complexity import column_correlations


@measure(
    tasks=("regression",),
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_c2(data: Dataset) -> float:
    """Mean absolute Spearman correlation with the target, of the columns that are not constant.

    >>> reg_c2(Dataset([[1, 1], [2, 3], [3, 2]], [0.1, 0.2, 0.4]))  # (1 + 0.5) / 2
    0.75
    """
    return float(column_correlations(data).mean())
