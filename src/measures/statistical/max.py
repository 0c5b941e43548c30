from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import column_quartiles


@measure(reference="Rivolli et al. (2022), Meta-features for meta-learning")
def max(data: Dataset) -> Vector:
    """Greatest value of each column.

    >>> max(Dataset([[1, 10], [2, 40], [6, 10]])).tolist()
    [6.0, 40.0]
    """
    return column_quartiles(data).maximum
