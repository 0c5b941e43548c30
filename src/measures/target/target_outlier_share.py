import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import quartiles


@measure(tasks=("regression",), range=(0, 1), reference="Tukey (1977), Exploratory Data Analysis")
def target_outlier_share(data: Dataset, *, whis: float = 1.5) -> float:
    """Share of outlying targets.

    Share of the targets that lie over `whis` interquartile ranges beyond the nearer quartile.

    High values mean many outliers in the target, which favour a robust loss; 0 means none.

    >>> data = Dataset(list(range(5)), [1, 2, 3, 4, 50], task="regression")
    >>> round(target_outlier_share(data), 6)
    0.2
    """
    low, high = quartiles(data.target).fences(whis)
    return float(np.mean((data.target < low) | (data.target > high)))
