import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.contingency import entropy
from metafeatures.shared.level_association import (
    chance_information,
    level_cells,
    target_information,
)
from metafeatures.shared.levels import level_entropies, ratio


@measure(
    tasks=("classification", "regression"),
    range=(-math.inf, 1),
    reference="Vinh et al. (2010), Information theoretic measures for clusterings comparison",
)
def adjusted_information(data: Dataset) -> Vector:
    """Adjusted mutual information of each categorical column and the target: 0 by chance, at most
    1.

    It is (I - E) / (H - E), where E is the mean of the mutual information I over all shuffles, and
    H the mean of the two entropies. "Missing" counts as a level. A regression target is cut into
    deciles.

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> adjusted_information(data).round(4).tolist()
    [1.0, -0.5]
    """
    chance = chance_information(data)
    room = (level_entropies(data) + entropy(level_cells(data).class_counts)) / 2 - chance
    # If each row has a level and a class of its own, every shuffle is a perfect match.
    return np.minimum(ratio(target_information(data) - chance, room * (room > 1e-12)), 1.0)
