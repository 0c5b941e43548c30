import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared.quantity import sorted_target
from metafeatures.shared.univariate import fences, quartiles


@measure(tasks=("regression",), range=(0, 1), reference="Tukey (1977), Exploratory Data Analysis")
def target_outlier_share(data: Dataset, *, whis: float = 1.5) -> float:
    """Share of the targets that lie over `whis` interquartile ranges beyond the nearer quartile.

    >>> data = Dataset(list(range(5)), [1, 2, 3, 4, 50], task="regression")
    >>> round(target_outlier_share(data), 6)
    0.2
    """
    _, lower, _, upper, _ = quartiles(sorted_target(data))
    low, high = fences(lower, upper, whis)
    return float(np.mean((data.target < low) | (data.target > high)))
