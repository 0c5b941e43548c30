import math

from metafeatures import Dataset, measure
from metafeatures.shared.trees import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, math.inf),
    reference="Peng, Flach, Soares and Brazdil (2002), "
    "Improved dataset characterisation for meta-learning",
)
def nodes(data: Dataset, *, tree_params: TreeParams = None) -> float:
    """Number of splits (inner nodes) of an unpruned decision tree.

    >>> nodes(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"]))
    2.0
    """
    return float(len(decision_tree(data, tree_params).split_depths))
