from metafeatures import Dataset, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, 1),
    reference="Bensusan, Giraud-Carrier and Kennedy (2000), "
    "A higher-order approach to meta-learning",
)
def nodes_per_inst(data: Dataset, *, tree_params: TreeParams = None) -> float:
    """Splits of the decision tree per row.

    High values mean that the tree memorises rows, as under noise; values near 0, that it compresses
    them well.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> nodes_per_inst(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"]))
    0.5
    """
    tree = decision_tree(data, tree_params)
    return len(tree.split_depths) / tree.n_rows
