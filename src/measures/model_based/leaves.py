import math

from metafeatures import Dataset, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(1, math.inf),
    reference="Peng, Flach, Soares and Brazdil (2002), "
    "Improved dataset characterisation for meta-learning",
)
def leaves(data: Dataset, *, tree_params: TreeParams = None) -> float:
    """Leaves of a decision tree.

    The tree is not pruned.

    High values mean a complex or noisy target; low values, one that a few rules describe.

    Source: https://doi.org/10.1007/3-540-36182-0_14

    >>> leaves(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"]))
    3.0
    """
    return float(len(decision_tree(data, tree_params).leaf_depths))
