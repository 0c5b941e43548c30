"""The tree of all the rows, which the model-based measures describe."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from metafeatures.arrays import Integers, Vector, read_only
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError
from metafeatures.shared.memo import shared
from metafeatures.shared.trees.columns import split_columns
from metafeatures.shared.trees.growing import COLUMN, DEPTH, LABEL, SIZE, grow

TreeParams: TypeAlias = Mapping[str, Any] | None

ADOPTED = "adopted tree"


class Tree(NamedTuple):
    """A decision tree. Its nodes are in scikit-learn's order, and the root has depth 0."""

    n_rows: int
    depths: Integers
    """Of every node, leaves included."""
    split_depths: Integers
    split_columns: Integers
    leaf_depths: Integers
    leaf_sizes: Integers
    leaf_classes: Integers
    importances: Vector
    """For each column of the numeric view, its share of the impurity that the splits remove."""


@shared
def decision_tree(data: Dataset, tree_params: TreeParams = None) -> Tree:
    """The unpruned tree of the numeric view, or the one that scikit-learn fits with arguments."""
    if ADOPTED in data.memo:
        adopted: Tree = data.memo[ADOPTED]
        return adopted
    if tree_params:
        return _convert(_fit(data, tree_params))
    grown = grow(data, split_columns(data), np.ones(data.n_rows, bool))
    columns, depths, sizes, labels = grown.nodes[[COLUMN, DEPTH, SIZE, LABEL]]
    return _tree(columns, depths, sizes, labels, grown.importances)


def adopt_tree(data: Dataset, model: Any) -> None:
    """Make a fitted scikit-learn tree the `decision_tree` of `data`."""
    data.memo[ADOPTED] = read_only(_convert(model))


def _fit(data: Dataset, tree_params: Mapping[str, Any]) -> Any:
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    X = data.numeric.copy()
    for column in np.flatnonzero(~split_columns(data).rounded):
        X[:, column] = np.unique(X[:, column], return_inverse=True)[1]  # Ranks survive float32.
    try:
        arguments = {"random_state": data.seed, **tree_params}
        if data.task == "regression":
            return DecisionTreeRegressor(**arguments).fit(X, data.target)
        if isinstance(weights := arguments.get("class_weight"), Mapping):
            codes = {label: code for code, label in enumerate(data.classes)}
            arguments["class_weight"] = {codes[k]: w for k, w in weights.items() if k in codes}
        return DecisionTreeClassifier(**arguments).fit(X, data.target)
    except (TypeError, ValueError) as error:
        raise InputError(f"scikit-learn cannot fit a tree with {tree_params}: {error}") from error


def _convert(model: Any) -> Tree:
    fitted = model.tree_
    depths = fitted.compute_node_depths() - 1
    labels = fitted.value[:, 0].argmax(axis=1)
    return _tree(fitted.feature, depths, fitted.n_node_samples, labels, model.feature_importances_)


def _tree(
    columns: Integers, depths: Integers, sizes: Integers, labels: Integers, importances: Vector
) -> Tree:
    is_leaf = columns < 0
    return Tree(
        n_rows=int(sizes[0]),
        depths=depths,
        split_depths=depths[~is_leaf],
        split_columns=columns[~is_leaf],
        leaf_depths=depths[is_leaf],
        leaf_sizes=sizes[is_leaf],
        leaf_classes=labels[is_leaf],
        importances=importances.clip(0, 1),
    )
