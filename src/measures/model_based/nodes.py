import math

from metafeatures import Dataset, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, math.inf),
    reference="Peng, Flach, Soares and Brazdil (2002), "
    "Improved dataset characterisation for meta-learning",
)
def nodes(data: Dataset, *, tree_params: TreeParams = None) -> float:
    """Splits of a decision tree.

    These are the inner nodes of an unpruned tree.

    High values mean a complex or noisy target; low values, one that a few rules describe.

    Source: https://doi.org/10.1007/3-540-36182-0_14

    >>> nodes(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"]))
    2.0
    """
    return float(len(decision_tree(data, tree_params).split_depths))
