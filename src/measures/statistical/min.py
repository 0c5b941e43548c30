from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_quartiles


@measure(per_column="numeric", reference="Rivolli et al. (2022), Meta-features for meta-learning")
def min(data: Dataset) -> Vector:
    """Least value of each column.

    Negative values rule out a logarithm; a minimum of 0 or more suggests counts or amounts.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> min(Dataset([[1, 10], [2, 40], [6, 10]])).tolist()
    [1.0, 10.0]
    """
    return column_quartiles(data).minimum
