import math

import numpy as np

from metafeatures import Dataset, Undefined, Vector, measure
from metafeatures.shared import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(4, math.inf),
    reference="Bensusan, Giraud-Carrier and Kennedy (2000), "
    "A higher-order approach to meta-learning",
)
def leaves_homo(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """A tree's size against its shape.

    For each leaf of the decision tree, the number of leaves over its `tree_shape`.

    High values mean deep leaves in a large tree; low values, a small, shallow tree.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> leaves_homo(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"])).tolist()
    [6.0, 6.0, 6.0]
    """
    depths = decision_tree(data, tree_params).leaf_depths
    if len(depths) == 1:
        raise Undefined("the tree has no split")
    ratios = len(depths) / (depths * 0.5**depths)
    return np.where(np.isfinite(ratios), ratios, np.nan)  # Branches past 1,000 splits overflow.
