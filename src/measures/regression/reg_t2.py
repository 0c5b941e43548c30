import math

from metafeatures import Dataset, measure


@measure(
    tasks=("regression",),
    range=(0, math.inf),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_t2(data: Dataset) -> float:
    """Rows per column of the numeric view.

    High values mean many samples for each feature; values under 1, high dimensionality.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> reg_t2(Dataset([[1, 2], [3, 4], [5, 6]], [0.1, 0.2, 0.4]))
    1.5
    """
    return data.n_rows / data.numeric_width
