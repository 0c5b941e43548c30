from metafeatures import Dataset, Vector, measure
from metafeatures.shared import draw_segments, svm_decisions


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def l3(data: Dataset, *, max_iter: float = 100_000) -> Vector:
    """A linear SVM's error between rows.

    For each pair of classes, a linear SVM's error on points between rows of the same class. Each
    class gets as many points as it has rows. The SVM has hinge loss and C = 2, and sees
    standardised columns.

    High values mean nonlinearity: the classes' convex hulls overlap. 0 goes with linear
    separability.

    Source: https://doi.org/10.1145/3347711

    >>> l3(Dataset([[0], [1], [4], [5]], ["a", "a", "b", "b"])).tolist()
    [0.0]
    """
    svm = svm_decisions(data, max_iter)
    # The model is linear, so decision values interpolate as their rows do.
    values = draw_segments(svm.sizes, data.seed + 1).interpolate(svm.values)
    return svm.mean((values > 0) != svm.is_first)
