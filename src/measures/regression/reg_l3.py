import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import linear_residuals, target_segments


@measure(
    tasks=("regression",),
    cost="model",
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_l3(data: Dataset) -> float:
    """A linear fit's error between rows.

    Linear regression's mean squared error on points between rows with adjacent targets. The target
    is scaled to [0, 1], and interpolated along with the columns.

    High values mean nonlinearity; 0 means a perfectly linear target.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> round(reg_l3(Dataset([[1], [2], [4]], [0.5, 1.0, 2.0])), 9)
    0.0
    """
    # The model is linear, so residuals interpolate as their rows do.
    return float(np.square(target_segments(data).interpolate(linear_residuals(data))).mean())
