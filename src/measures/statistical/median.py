from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_quartiles


@measure(per_column="numeric", reference="Rivolli et al. (2022), Meta-features for meta-learning")
def median(data: Dataset) -> Vector:
    """Median of each column.

    High and low values show each feature's typical size; a median far from the mean suggests skew
    or outliers.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> median(Dataset([[1, 10], [2, 40], [6, 10]])).tolist()
    [2.0, 10.0]
    """
    return column_quartiles(data).median
