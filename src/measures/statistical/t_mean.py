import numpy as np

from metafeatures import Dataset, InputError, Vector, measure
from metafeatures.arrays import Matrix
from metafeatures.shared import per_column


@measure(per_column="numeric", reference="Rivolli et al. (2022), Meta-features for meta-learning")
def t_mean(data: Dataset, *, pcut: float = 0.2) -> Vector:
    """Trimmed mean of each column.

    The share `pcut` of its values, rounded down, goes from each end.

    It is an average that ignores outliers. High and low values show each feature's typical size.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> t_mean(Dataset([1, 2, 3, 4, 50])).tolist()
    [3.0]
    """
    if not 0 <= pcut < 0.5:
        raise InputError(f"pcut must be at least 0 and under 0.5, not {pcut!r}.")

    def trimmed_mean(ordered: Matrix) -> Vector:
        cut = int(pcut * len(ordered))
        return np.asarray(ordered[cut : len(ordered) - cut].mean(axis=0))

    return per_column(data, trimmed_mean)
