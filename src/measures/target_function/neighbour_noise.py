from metafeatures import Dataset, measure
from metafeatures.shared import Neighbours, error_ratio, held_out_error


@measure(
    tasks=("classification", "regression"),
    cost="model",
)
def neighbour_noise(data: Dataset) -> float:
    """How much averaging neighbors helps.

    The log ratio of the held-out errors of the two and of the ten nearest neighbors. Positive
    values mean label noise, since a wider average is better. Negative values mean that the very
    nearest rows nearly repeat the target.

    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(300, 3))
    >>> neighbour_noise(Dataset(X[:, :2], X[:, 2])) > 0.1
    True
    >>> neighbour_noise(Dataset(X[:, :2], np.cos(3 * X[:, 0]))) < 0
    True
    """
    return error_ratio(held_out_error(data, Neighbours(2)), held_out_error(data, Neighbours()))
