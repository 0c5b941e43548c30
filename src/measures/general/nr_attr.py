import math

from metafeatures import Dataset, measure


@measure(
    range=(1, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def nr_attr(data: Dataset) -> float:
    """Number of columns, before any encoding.

    High values mean many features, or high dimensionality; low values, a narrow table.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> nr_attr(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    3.0
    """
    return float(data.n_columns)
