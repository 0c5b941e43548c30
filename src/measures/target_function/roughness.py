from metafeatures import Dataset, measure
from metafeatures.shared import KernelRidge, error_ratio, held_out_error


@measure(
    tasks=("classification", "regression"),
    cost="model",
)
def roughness(data: Dataset) -> float:
    """How quickly the target wiggles.

    The log ratio of the held-out errors of kernel ridge regression with a wide kernel and with one
    eight times as sharp. Positive values mean fine detail, which suits trees and nearest neighbors.
    Negative values mean a slowly changing target.

    >>> import numpy as np
    >>> x = np.linspace(-1, 1, 200)
    >>> roughness(Dataset(x[:, None], np.cos(9 * x))) > 1
    True
    >>> roughness(Dataset(x[:, None], x**2)) < 0.1
    True
    """
    wide, sharp = KernelRidge(), KernelRidge(gamma=4.0)
    return error_ratio(held_out_error(data, wide), held_out_error(data, sharp))
