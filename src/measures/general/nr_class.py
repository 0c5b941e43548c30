import math

from metafeatures import Dataset, measure


@measure(
    tasks=("classification",),
    range=(1, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def nr_class(data: Dataset) -> float:
    """Number of classes.

    2 means binary classification; higher values, a multiclass problem.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> nr_class(Dataset([[1], [2], [3]], ["a", "b", "a"]))
    2.0
    """
    return float(len(data.classes))
