import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.separability.svm import error_rate, svm_decisions


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def l2(data: Dataset, *, max_iter: float = 100_000) -> Vector:
    """For each pair of classes, the training error of a linear SVM.

    The SVM has hinge loss and C = 2, and sees standardised columns.

    >>> l2(Dataset([[0], [0], [9], [9], [9]], ["a", "a", "a", "b", "b"])).tolist()
    [0.2]
    """
    return np.array([error_rate(first, second) for first, second in svm_decisions(data, max_iter)])
