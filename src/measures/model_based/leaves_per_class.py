import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification",),
    cost="model",
    range=(0, 1),
)
def leaves_per_class(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """Share of a tree's leaves by class.

    Share of the decision tree's leaves that predict each class, if any does.

    High values mark a class that is scattered over many regions; low values, a compact one.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> leaves_per_class(Dataset([[1], [2], [3], [4]], ["a", "a", "a", "b"])).tolist()
    [0.5, 0.5]
    """
    counts = np.bincount(decision_tree(data, tree_params).leaf_classes)
    shares: Vector = counts[counts > 0] / counts.sum()
    return shares
