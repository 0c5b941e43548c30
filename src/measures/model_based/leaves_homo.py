import math

import numpy as np

from metafeatures import Dataset, Undefined, Vector, measure
from metafeatures.shared.trees import TreeParams, decision_tree


@measure(
    tasks=("classification", "regression"),
    cost="model",
    range=(4, math.inf),
    reference="Bensusan, Giraud-Carrier and Kennedy (2000), "
    "A higher-order approach to meta-learning",
)
def leaves_homo(data: Dataset, *, tree_params: TreeParams = None) -> Vector:
    """For each leaf of the decision tree, the number of leaves over its `tree_shape`.

    >>> leaves_homo(Dataset([[1], [2], [3], [4]], ["a", "a", "b", "a"])).tolist()
    [6.0, 6.0, 6.0]
    """
    depths = decision_tree(data, tree_params).leaf_depths
    if len(depths) == 1:
        raise Undefined("the tree has no split")
    ratios = len(depths) / (depths * 0.5**depths)
    return np.where(np.isfinite(ratios), ratios, np.nan)  # Branches past 1,000 splits overflow.
