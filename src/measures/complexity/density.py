from metafeatures import Dataset, measure
from metafeatures.shared import neighbour_graph, read_metric


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def density(
    data: Dataset, *, metric: str = "gower", p: float = 2, radius_frac: float = 0.15
) -> float:
    """How few neighbours share a class.

    Share of the pairs of rows that the neighbour graph does not link. The graph links each row to
    those of its nearest rows that share its class. `radius_frac` is how many are nearest: a share
    of all the rows, or from 1 up, a count.

    High values mean a sparse nearest neighbor graph, as class overlap gives; lower values, dense
    regions of one class.

    Source: https://doi.org/10.1145/3347711

    >>> density(Dataset([[0], [1], [3], [8], [9]], ["a", "a", "a", "b", "b"]))  # 3 links, 10 pairs
    0.7
    """
    graph = neighbour_graph(data, read_metric(metric, p), radius_frac)
    return float(1 - graph.degrees.sum() / (data.n_rows * (data.n_rows - 1)))
