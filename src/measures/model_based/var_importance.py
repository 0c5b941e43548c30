from metafeatures import Dataset, Vector, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(tasks=("classification", "regression"), cost="model", range=(0, 1), per_column="numeric")
def var_importance(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """Importance of columns in a tree.

    Each column's share of the impurity that the decision tree's splits remove. Impurity is Gini's
    for classes, and squared error for a quantity.

    This is feature importance. Values near 1 mark a feature that dominates; 0, one that the tree
    never uses.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> var_importance(Dataset([[1, 5], [2, 6], [3, 5], [4, 6]], ["a", "a", "b", "b"])).tolist()
    [1.0, 0.0]
    """
    return decision_tree(data, tree_params).importances
