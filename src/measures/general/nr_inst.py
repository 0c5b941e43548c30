import math

from metafeatures import Dataset, measure


@measure(
    range=(1, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def nr_inst(data: Dataset) -> float:
    """Number of rows.

    This is the sample size. High values favour flexible learners; low values, simple ones.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> nr_inst(Dataset([[1, 5, "a"], [2, 5, "b"]]))
    2.0
    """
    return float(data.n_rows)
