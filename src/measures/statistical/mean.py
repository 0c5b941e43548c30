from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import per_column


@measure(reference="Rivolli et al. (2022), Meta-features for meta-learning")
def mean(data: Dataset) -> Vector:
    """Arithmetic mean of each column.

    >>> mean(Dataset([[1, 10], [2, 40], [6, 10]])).tolist()
    [3.0, 20.0]
    """
    return per_column(data, lambda ordered: ordered.sum(axis=0) / len(ordered))
