from metafeatures import Dataset, measure
from metafeatures.shared import BoostedTrees, Ridge, error_ratio, held_out_error


@measure(
    tasks=("classification", "regression"),
    cost="model",
)
def boosting_gain(data: Dataset) -> float:
    """How far boosted trees beat a line.

    The log ratio of the held-out errors of ridge regression and of gradient boosting. High values
    mean thresholds, curves or interactions that a linear model misses. Negative values mean a
    linear target, or too few rows for trees.

    >>> import numpy as np
    >>> x = np.linspace(-1, 1, 200)
    >>> boosting_gain(Dataset(x[:, None], 2.5 * (abs(x) > 0.5))) > 1
    True
    >>> boosting_gain(Dataset(x[:, None], 3 * x + x**2 / 99)) < 0
    True
    """
    return error_ratio(held_out_error(data, Ridge()), held_out_error(data, BoostedTrees()))
