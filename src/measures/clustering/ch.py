import math

from metafeatures import Dataset, Undefined, measure
from metafeatures.shared import class_squares, require_two_classes


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Calinski and Harabasz (1974), A dendrite method for cluster analysis",
)
def ch(data: Dataset) -> float:
    """Spread between classes over within.

    Calinski-Harabasz index: the mean square between classes over that within them.

    High values mean compact, well separated classes; low values, class overlap.

    Source: https://doi.org/10.1080/03610927408827101

    >>> ch(Dataset([[0], [2], [4], [6]], ["a", "a", "b", "b"]))
    8.0
    """
    require_two_classes(data)
    n_classes, (between, within) = len(data.classes), class_squares(data)
    if not within.any():
        raise Undefined("the rows of each class coincide")
    return float((between.sum() / (n_classes - 1)) / (within.sum() / (data.n_rows - n_classes)))
