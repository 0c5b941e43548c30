import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import svm_decisions


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def l1(data: Dataset, *, max_iter: float = 100_000) -> Vector:
    """Size of a linear SVM's errors.

    For each pair of classes, S / (1 + S), where S is how far a linear SVM errs per row. S adds the
    absolute decision values of the misclassified rows, and divides by all the pair's rows. The SVM
    has hinge loss and C = 2, and sees standardised columns.

    High values mean that a linear classifier errs by far; 0 means linear separability.

    Source: https://doi.org/10.1145/3347711

    >>> l1(Dataset([[0], [1], [4], [5]], ["a", "a", "b", "b"])).tolist()
    [0.0]
    """
    svm = svm_decisions(data, max_iter)
    errors = svm.mean(np.abs(svm.values) * ((svm.values > 0) != svm.is_first))
    return errors / (1 + errors)
