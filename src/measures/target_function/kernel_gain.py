from metafeatures import Dataset, measure
from metafeatures.shared import KernelRidge, Ridge, error_ratio, held_out_error


@measure(
    tasks=("classification", "regression"),
    cost="model",
)
def kernel_gain(data: Dataset) -> float:
    """How far a smooth curve beats a line.

    The log ratio of the held-out errors of ridge regression and of kernel ridge regression. High
    values mean a smooth, nonlinear target, which suits an SVM or a neural network. Values near 0 or
    below mean that a linear model is enough.

    >>> import numpy as np
    >>> x = np.linspace(-1, 1, 200)
    >>> kernel_gain(Dataset(x[:, None], x**2)) > 1
    True
    >>> kernel_gain(Dataset(x[:, None], 3 * x + x**2 / 99)) < 0.1
    True
    """
    return error_ratio(held_out_error(data, Ridge()), held_out_error(data, KernelRidge()))
