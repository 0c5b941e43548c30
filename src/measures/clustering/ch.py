import math

from metafeatures import Dataset, Undefined, measure
from metafeatures.shared.classes import require_two_classes
from metafeatures.shared.grouping import class_squares


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Calinski and Harabasz (1974), A dendrite method for cluster analysis",
)
def ch(data: Dataset) -> float:
    """Calinski-Harabasz index: the mean square between classes over that within them.

    >>> ch(Dataset([[0], [2], [4], [6]], ["a", "a", "b", "b"]))
    8.0
    """
    require_two_classes(data)
    n_classes, (between, within) = len(data.classes), class_squares(data)
    if not within.any():
        raise Undefined("the rows of each class coincide")
    return float((between.sum() / (n_classes - 1)) / (within.sum() / (data.n_rows - n_classes)))
