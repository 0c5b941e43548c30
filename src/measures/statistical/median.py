from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import column_quartiles


@measure(reference="Rivolli et al. (2022), Meta-features for meta-learning")
def median(data: Dataset) -> Vector:
    """Median of each column.

    >>> median(Dataset([[1, 10], [2, 40], [6, 10]])).tolist()
    [2.0, 10.0]
    """
    return column_quartiles(data).median
