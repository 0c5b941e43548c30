import math

from metafeatures import Dataset, Undefined, measure
from metafeatures.shared import read_metric, separation


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, math.inf),
    reference="Dunn (1974), Well-separated clusters and optimal fuzzy partitions",
)
def vdu(data: Dataset, *, dist_metric: str = "euclidean") -> float:
    """Margin between classes over width.

    Dunn index: the least distance between classes over the greatest distance within one.

    High values mean good separability, with a wide margin; values near 0, classes that touch or
    overlap.

    Source: https://doi.org/10.1080/01969727408546059

    >>> vdu(Dataset([[0], [2], [5], [6]], ["a", "a", "b", "b"]))
    1.5
    """
    found = separation(data, read_metric(dist_metric))
    if found.greatest_within == 0:
        raise Undefined("the rows of each class coincide")
    return float(found.least_between / found.greatest_within)
