import math

import numpy as np

from metafeatures import Dataset, Undefined, Vector, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(1, math.inf),
    reference="Bensusan, Giraud-Carrier and Kennedy (2000), "
    "A higher-order approach to meta-learning",
)
def nodes_repeated(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """A tree's splits on each column.

    Number of splits on each column that the decision tree uses.

    High values mean features that are split many times, as smooth effects or noise need; 1 means a
    single threshold.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> nodes_repeated(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"])).tolist()
    [2.0]
    """
    counts = np.bincount(decision_tree(data, tree_params).split_columns)
    if len(counts) == 0:
        raise Undefined("the tree has no split")
    return counts[counts > 0].astype(float)
