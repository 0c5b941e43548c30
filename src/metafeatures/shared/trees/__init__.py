"""Unpruned CART trees, the same as scikit-learn grows from the same seed."""

from metafeatures.shared.trees.whole import adopt_tree

__all__ = ["adopt_tree"]
