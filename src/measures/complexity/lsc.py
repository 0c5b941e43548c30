from metafeatures import Dataset, measure
from metafeatures.shared.classes import require_two_classes
from metafeatures.shared.distances.neighbours import neighbours
from metafeatures.shared.distances.space import read_metric


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def lsc(data: Dataset, *, metric: str = "gower", p: float = 2) -> float:
    """One less the mean share of the rows that are nearer to a row than any other class is.

    >>> lsc(Dataset([[0], [1], [4], [5]], ["a", "a", "b", "b"]))
    0.5
    """
    require_two_classes(data)
    return float(1 - neighbours(data, read_metric(metric, p)).n_local.sum() / data.n_rows**2)
