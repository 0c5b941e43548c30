import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.interpolation import interpolate
from metafeatures.shared.separability.svm import svm_decisions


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
    generator = np.random.RandomState(data.seed)
    errors = []
    for pair, decisions in enumerate(svm_decisions(data, max_iter), start=1):
        generator.seed((data.seed + pair) % 2**32)
        # The model is linear, so decision values interpolate as their rows do.
        first, second = (interpolate(values, generator) for values in decisions)
        errors.append(np.concatenate([first <= 0, second > 0]).mean())
    return np.array(errors)
