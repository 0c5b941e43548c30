import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, 0.5),
    reference="Bensusan, Giraud-Carrier and Kennedy (2000), "
    "A higher-order approach to meta-learning",
)
def tree_imbalance(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """How a tree's leaves spread in depth.

    For each depth of the decision tree that has leaves, deepest first, z 2^-z. z is the chance that
    a random walk from the root ends at that depth.

    A single value of 0.5 means a perfectly balanced tree; many low values, leaves at many depths.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> tree_imbalance(Dataset([[1], [2]], ["a", "b"])).tolist()
    [0.5]
    """
    counts = np.bincount(decision_tree(data, tree_params).leaf_depths)
    depths = np.flatnonzero(counts)[::-1]
    chances = counts[depths] * 0.5**depths
    return chances * 0.5**chances
