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
def tree_depth(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """Depth of a tree's nodes.

    Depth of each node of the decision tree, leaves included. The root has depth 0.

    High values mean a deep tree, as interactions or noise need; low values, a simple target.

    Source: https://doi.org/10.1007/3-540-36182-0_14

    >>> tree_depth(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"])).tolist()
    [0.0, 1.0, 1.0, 2.0, 2.0]
    """
    return decision_tree(data, tree_params).depths.astype(float)
