from metafeatures import Dataset, measure
from metafeatures.shared import Neighbours, Ridge, error_ratio, held_out_error


@measure(
    tasks=("classification", "regression"),
    cost="model",
)
def neighbour_gain(data: Dataset) -> float:
    """How far near rows beat a line.

    The log ratio of the held-out errors of ridge regression and of the ten nearest neighbors (kNN),
    on the columns' ranks. High values mean local structure, such as clusters. Low values mean a
    global trend, or irrelevant features that blur distances.

    >>> import numpy as np
    >>> x = np.linspace(-1, 1, 200)
    >>> neighbour_gain(Dataset(x[:, None], np.cos(6 * x))) > 1
    True
    >>> neighbour_gain(Dataset(x[:, None], 3 * x + x**2 / 99)) < 0
    True
    """
    return error_ratio(held_out_error(data, Ridge()), held_out_error(data, Neighbours()))
