import math

from metafeatures import Dataset, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, math.inf),
    reference="Bensusan, Giraud-Carrier and Kennedy (2000), "
    "A higher-order approach to meta-learning",
)
def nodes_per_attr(data: Dataset, *, tree_params: TreeParams = None) -> float:
    """A tree's splits per column.

    Splits of the decision tree per column of the numeric view.

    High values mean that features are split again and again; values under 1, that some are never
    needed.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> nodes_per_attr(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"]))
    2.0
    """
    tree = decision_tree(data, tree_params)
    return len(tree.split_depths) / len(tree.importances)
