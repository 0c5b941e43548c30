from metafeatures import Dataset, Vector, measure
from metafeatures.shared import svm_decisions


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def l2(data: Dataset, *, max_iter: float = 100_000) -> Vector:
    """Error rate of a linear SVM.

    For each pair of classes, the training error of a linear SVM. The SVM has hinge loss and C = 2,
    and sees standardised columns.

    High values mean class overlap or a nonlinear boundary; 0 means linear separability.

    Source: https://doi.org/10.1145/3347711

    >>> l2(Dataset([[0], [1], [9], [8], [10]], ["a", "a", "a", "b", "b"])).tolist()
    [0.2]
    """
    svm = svm_decisions(data, max_iter)
    return svm.mean((svm.values > 0) != svm.is_first)
