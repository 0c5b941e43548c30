from metafeatures import Dataset, Vector, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, 1),
    reference="Bensusan, Giraud-Carrier and Kennedy (2000), "
    "A higher-order approach to meta-learning",
)
def leaves_corrob(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """Share of rows in a tree's leaves.

    Share of the rows in each leaf of the decision tree.

    High values mean rules that many rows support; low values, tiny leaves that fit noise.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> leaves_corrob(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"])).tolist()
    [0.5, 0.25, 0.25]
    """
    tree = decision_tree(data, tree_params)
    return tree.leaf_sizes / tree.n_rows
