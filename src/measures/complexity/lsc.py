from metafeatures import Dataset, measure
from metafeatures.shared import neighbours, read_metric, require_two_classes


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def lsc(data: Dataset, *, metric: str = "gower", p: float = 2) -> float:
    """How small one-class regions are.

    One less the mean share of the rows that are nearer to a row than any other class is.

    This is the local set cardinality. High values mean class overlap or a ragged boundary; lower
    values, wide regions of one class.

    Source: https://doi.org/10.1145/3347711

    >>> lsc(Dataset([[0], [1], [4], [5]], ["a", "a", "b", "b"]))
    0.5
    """
    require_two_classes(data)
    return float(1 - neighbours(data, read_metric(metric, p)).n_local.sum() / data.n_rows**2)
