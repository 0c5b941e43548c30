import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import column_quartiles


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def range(data: Dataset) -> Vector:
    """Greatest less least value of each column.

    >>> range(Dataset([[1, 10], [2, 40], [6, 10]])).tolist()
    [5.0, 30.0]
    """
    columns = column_quartiles(data)
    return columns.maximum - columns.minimum
