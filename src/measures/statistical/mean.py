from metafeatures import Dataset, Vector, measure
from metafeatures.shared import per_column


@measure(per_column="numeric", reference="Rivolli et al. (2022), Meta-features for meta-learning")
def mean(data: Dataset) -> Vector:
    """Arithmetic mean of each column.

    This is the average. High and low values show each feature's location; values near 0 suggest
    centred data.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> mean(Dataset([[1, 10], [2, 40], [6, 10]])).tolist()
    [3.0, 20.0]
    """
    return per_column(data, lambda ordered: ordered.sum(axis=0) / len(ordered))
