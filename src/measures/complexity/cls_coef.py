from metafeatures import Dataset, measure
from metafeatures.shared import neighbour_graph, read_metric


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def cls_coef(
    data: Dataset, *, metric: str = "gower", p: float = 2, radius_frac: float = 0.15
) -> float:
    """How loosely classes cluster.

    Share of the neighbour graph's two-link paths that no third link closes; 1 if it has none. The
    graph links each row to those of its nearest rows that share its class. `radius_frac` is how
    many are nearest: a share of all the rows, or from 1 up, a count.

    This is 1 less the clustering coefficient of the nearest neighbor graph. High values mean
    scattered classes and a harder problem; low values, tight clusters.

    Source: https://doi.org/10.1145/3347711

    >>> cls_coef(Dataset([[0], [1], [3], [9]], ["a", "a", "a", "b"]), radius_frac=2)
    0.0
    """
    graph = neighbour_graph(data, read_metric(metric, p), radius_frac)
    n_paths = int(graph.degrees @ (graph.degrees - 1)) // 2
    return 1 - 3 * graph.count_triangles(data) / n_paths if n_paths else 1.0
