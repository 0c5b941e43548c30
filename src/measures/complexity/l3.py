import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.interpolation import draw_segments, reseeded
from metafeatures.shared.separability.svm import error_rate, svm_decisions


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def l3(data: Dataset, *, max_iter: float = 100_000) -> Vector:
    """For each pair of classes, a linear SVM's error on points between rows of the same class.

    Each class gets as many points as it has rows. The SVM has hinge loss and C = 2, and sees
    standardised columns.

    >>> l3(Dataset([[0], [1], [4], [5]], ["a", "a", "b", "b"])).tolist()
    [0.0]
    """
    errors = []
    for pair, decisions in enumerate(svm_decisions(data, max_iter), start=1):
        generator = reseeded(data, data.seed + pair)
        # The model is linear, so decision values interpolate as their rows do.
        first, second = (
            draw_segments(np.arange(len(values)), generator).interpolate(values)
            for values in decisions
        )
        errors.append(error_rate(first, second))
    return np.array(errors)
