import math

import numpy as np

from metafeatures import Dataset, Undefined, Vector, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(1, math.inf),
    reference="Peng, Flach, Soares and Brazdil (2002), "
    "Improved dataset characterisation for meta-learning",
)
def nodes_per_level(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """A tree's splits at each depth.

    Number of splits at each depth of the decision tree that has any.

    High values mean a bushy tree; values near 1, a chain of rules.

    Source: https://doi.org/10.1007/3-540-36182-0_14

    >>> nodes_per_level(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"])).tolist()
    [1.0, 1.0]
    """
    depths = decision_tree(data, tree_params).split_depths
    if len(depths) == 0:
        raise Undefined("the tree has no split")
    return np.bincount(depths).astype(float)
