import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels, entropy, level_cells, ratio


@measure(
    tasks=("classification", "regression"),
    range=(-math.inf, 1),
    per_column="levels",
    reference="Vinh et al. (2010), Information theoretic measures for clusterings comparison",
)
def adjusted_information(data: Dataset) -> Vector:
    """Category information, beyond chance.

    Adjusted mutual information of each categorical column and the target: 0 by chance, at most 1.
    It is (I - E) / (H - E), where E is the mean of the mutual information I over all shuffles, and
    H the mean of the two entropies. "Missing" counts as a level. A regression target is cut into
    deciles.

    High values mark categorical features that predict the target; values near 0, ones that tell no
    more than noise.

    Source: https://jmlr.org/papers/v11/vinh10a.html

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> adjusted_information(data).round(4).tolist()
    [1.0, -0.5]
    """
    levels, cells = column_levels(data), level_cells(data)
    chance = levels.total(cells.chance_information(levels.counts))
    room = (levels.entropies + entropy(cells.class_counts)) / 2 - chance
    # If each row has a level and a class of its own, every shuffle is a perfect match.
    return np.minimum(ratio(cells.information - chance, room * (room > 1e-12)), 1.0)
