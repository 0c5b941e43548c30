import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, math.inf),
    reference="Peng, Flach, Soares and Brazdil (2002), "
    "Improved dataset characterisation for meta-learning",
)
def leaves_branch(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """Depth of a tree's leaves.

    Depth of each leaf of the decision tree: the length of its branch.

    High values mean long rules, as interactions or noise need; low values, short ones.

    Source: https://doi.org/10.1007/3-540-36182-0_14

    >>> leaves_branch(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"])).tolist()
    [1.0, 2.0, 2.0]
    """
    return decision_tree(data, tree_params).leaf_depths.astype(float)
