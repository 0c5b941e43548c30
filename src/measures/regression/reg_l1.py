import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import linear_residuals


@measure(
    tasks=("regression",),
    cost="model",
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_l1(data: Dataset) -> float:
    """Absolute error of a linear fit.

    Mean absolute residual of linear regression, with the target scaled to [0, 1].

    High values mean a nonlinear or noisy target; 0 means a perfectly linear one.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> round(reg_l1(Dataset([[0], [0], [1], [1]], [0.0, 0.25, 0.75, 1.0])), 9)
    0.125
    """
    return float(np.abs(linear_residuals(data)).mean())
