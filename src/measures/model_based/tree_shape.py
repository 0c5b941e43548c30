from metafeatures import Dataset, Vector, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, 0.5),
    reference="Bensusan, Giraud-Carrier and Kennedy (2000), "
    "A higher-order approach to meta-learning",
)
def tree_shape(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """How shallow a tree's leaves are.

    For each leaf of the decision tree, -p log2 p. p = 2^-depth is the chance that a random walk
    from the root ends there.

    High values mark leaves near the root; values near 0, deep ones.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> tree_shape(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"])).tolist()
    [0.5, 0.5, 0.5]
    """
    depths = decision_tree(data, tree_params).leaf_depths
    return depths * 0.5**depths
