from metafeatures import Dataset, measure
from metafeatures.shared import BoostedTrees, KernelRidge, error_ratio, held_out_error


@measure(
    tasks=("classification", "regression"),
    cost="model",
    reference="Grinsztajn, Oyallon and Varoquaux (2022), arXiv:2207.08815",
)
def smoothness(data: Dataset) -> float:
    """Whether the target curves or steps.

    The log ratio of the held-out errors of one decision tree of depth 3 and of kernel ridge
    regression. High values mean a target that changes gradually along many columns. Negative values
    mean that a few thresholds describe it.

    >>> import numpy as np
    >>> x = np.linspace(-1, 1, 200)
    >>> smoothness(Dataset(x[:, None], x**2)) > 1
    True
    >>> smoothness(Dataset(x[:, None], (x > 0) + x / 99)) < 0
    True
    """
    tree = BoostedTrees(depth=3, rounds=1, rate=1.0)
    return error_ratio(held_out_error(data, tree), held_out_error(data, KernelRidge()))
