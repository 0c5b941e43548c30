import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import read_metric, spanning_tree


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def n1(data: Dataset, *, metric: str = "gower", p: float = 2) -> float:
    """Share of rows on a class border.

    Share of the rows that the minimum spanning tree joins to a row of another class.

    These are the borderline points. High values mean class overlap, label noise or a long decision
    boundary; low values, good separability.

    Source: https://doi.org/10.1145/3347711

    >>> n1(Dataset([[0], [1], [4], [5]], ["a", "a", "b", "b"]))
    0.5
    """
    ends = np.array(spanning_tree(data, read_metric(metric, p)))
    crosses = data.target[ends[0]] != data.target[ends[1]]
    return len(np.unique(ends[:, crosses])) / data.n_rows
