import numpy as np

from metafeatures import Dataset, Undefined, Vector, measure
from metafeatures.shared import neighbour_graph, read_metric


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    per_row=True,
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def hubs(
    data: Dataset, *, metric: str = "gower", p: float = 2, radius_frac: float = 0.15
) -> Vector:
    """How far rows are from being hubs.

    For each row, 1 less its hub score in the neighbour graph, where the top score is 1. The graph
    links each row to those of its nearest rows that share its class. `radius_frac` is how many are
    nearest: a share of all the rows, or from 1 up, a count.

    Scores are the leading eigenvector of the adjacency matrix. Where parts of the graph tie for
    the lead, it is the projection of all ones on their eigenvectors.

    High values mark rows on the fringe of the nearest neighbor graph; low values, rows in the
    densest region of one class.

    Source: https://doi.org/10.1145/3347711

    >>> hubs(Dataset([[0], [1], [3], [9]], ["a", "a", "a", "b"])).round(3).tolist()  # 1 - sqrt(1/2)
    [0.293, 0.0, 0.293, 1.0]
    """
    graph = neighbour_graph(data, read_metric(metric, p), radius_frac)
    if not graph.degrees.any():
        raise Undefined("no row is near another of its class")
    scores = graph.leading_eigenvector()
    # Digits beyond the solver's accuracy would make equal scores differ.
    return np.round(1 - scores / float(scores.max()), 9)
