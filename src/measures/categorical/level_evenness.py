import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import column_levels, level_entropies, ratio


@measure(range=(0, 1), reference="Pielou (1966), Journal of Theoretical Biology 13")
def level_evenness(data: Dataset) -> Vector:
    """Entropy of each categorical column, over the most that its levels allow.

    It is 1 if the levels are equally common, and 0 for a constant column. "Missing" counts as a
    level.

    >>> data = Dataset(["x", "x", "y", None])
    >>> level_evenness(data).round(4).tolist()
    [0.9464]
    """
    sizes = column_levels(data).sizes
    return ratio(level_entropies(data), np.log2(np.maximum(sizes, 2))).clip(max=1)
