import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import read_metric, spanning_tree, unit_target


@measure(
    tasks=("regression",),
    cost="quadratic",
    range=(0, 1),
    reference="Lorena et al. (2018), Data complexity meta-features for regression problems",
)
def reg_s1(data: Dataset, *, metric: str = "euclidean", p: float = 2) -> float:
    """Change in target between neighbours.

    Total change in the target along the edges of the minimum spanning tree, per row. The columns
    and the target are scaled to [0, 1].

    High values mean that near neighbors differ in their targets, as under noise; low values, a
    smooth function.

    Source: https://doi.org/10.1007/s10994-017-5681-1

    >>> reg_s1(Dataset([[0], [1], [2], [3]], [0.0, 1.0, 0.5, 1.0]))  # (1 + 0.5 + 0.5) / 4
    0.5
    """
    target = unit_target(data)
    first, second = spanning_tree(data, read_metric(metric, p))
    return float(np.abs(target[first] - target[second]).sum() / data.n_rows)
