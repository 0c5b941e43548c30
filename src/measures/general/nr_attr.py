import math

from metafeatures import Dataset, measure


@measure(
    range=(1, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def nr_attr(data: Dataset) -> float:
    """Number of columns, before any encoding.

    >>> nr_attr(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    3.0
    """
    return float(data.n_columns)
