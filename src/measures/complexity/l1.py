import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.separability.svm import svm_decisions


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def l1(data: Dataset, *, max_iter: float = 100_000) -> Vector:
    """For each pair of classes, S / (1 + S), where S is how far a linear SVM errs per row.

    S adds the absolute decision values of the misclassified rows, and divides by all the pair's
    rows. The SVM has hinge loss and C = 2, and sees standardised columns.

    >>> l1(Dataset([[0], [1], [4], [5]], ["a", "a", "b", "b"])).tolist()
    [0.0]
    """
    errors: Vector = np.array(
        [
            (second[second > 0].sum() - first[first < 0].sum()) / (len(first) + len(second))
            for first, second in svm_decisions(data, max_iter)
        ]
    )
    return errors / (1 + errors)
