from metafeatures import Dataset, Vector, measure
from metafeatures.shared.trees import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(0, 1),
)
def var_importance(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """Each column's share of the impurity that the decision tree's splits remove.

    Impurity is Gini's for classes, and squared error for a quantity.

    >>> var_importance(Dataset([[1, 5], [2, 6], [3, 5], [4, 6]], ["a", "a", "b", "b"])).tolist()
    [1.0, 0.0]
    """
    return decision_tree(data, tree_params).importances
