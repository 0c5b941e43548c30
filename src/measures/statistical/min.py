from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import column_quartiles


@measure(reference="Rivolli et al. (2022), Meta-features for meta-learning")
def min(data: Dataset) -> Vector:
    """Least value of each column.

    >>> min(Dataset([[1, 10], [2, 40], [6, 10]])).tolist()
    [1.0, 10.0]
    """
    return column_quartiles(data).minimum
