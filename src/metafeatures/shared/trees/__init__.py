"""Unpruned CART trees, the same as scikit-learn grows from the same seed."""

from metafeatures.shared.trees.whole import Tree, TreeParams, adopt_tree, decision_tree

__all__ = ["Tree", "TreeParams", "adopt_tree", "decision_tree"]
