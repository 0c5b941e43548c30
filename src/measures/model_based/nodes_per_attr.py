import math

from metafeatures import Dataset, measure
from metafeatures.shared.trees import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, math.inf),
    reference="Bensusan, Giraud-Carrier and Kennedy (2000), "
    "A higher-order approach to meta-learning",
)
def nodes_per_attr(data: Dataset, *, tree_params: TreeParams = None) -> float:
    """Splits of the decision tree per column of the numeric view.

    >>> nodes_per_attr(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"]))
    2.0
    """
    tree = decision_tree(data, tree_params)
    return len(tree.split_depths) / len(tree.importances)
