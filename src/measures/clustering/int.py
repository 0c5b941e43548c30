import math

from metafeatures import Dataset, measure
from metafeatures.shared import read_metric, separation


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, math.inf),
    reference="Bezdek and Pal (1998), Some new indexes of cluster validity",
)
def int(data: Dataset, *, dist_metric: str = "euclidean") -> float:
    """Mean distance between classes.

    Mean distance between the rows of two classes, averaged over the pairs of classes.

    High values mean classes that lie far apart, in the columns' units; low values, classes close
    together.

    Source: https://doi.org/10.1109/3477.678624

    >>> int(Dataset([[0], [2], [5], [7]], ["a", "a", "b", "b"]))
    5.0
    """
    found = separation(data, read_metric(dist_metric))
    return float(found.means_sum / math.comb(len(data.classes), 2))
