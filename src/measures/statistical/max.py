from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_quartiles


@measure(per_column="numeric", reference="Rivolli et al. (2022), Meta-features for meta-learning")
def max(data: Dataset) -> Vector:
    """Greatest value of each column.

    High and low values show each feature's scale; a maximum far above the median suggests outliers.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> max(Dataset([[1, 10], [2, 40], [6, 10]])).tolist()
    [6.0, 40.0]
    """
    return column_quartiles(data).maximum
