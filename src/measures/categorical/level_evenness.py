import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels, ratio


@measure(
    range=(0, 1), per_column="levels", reference="Pielou (1966), Journal of Theoretical Biology 13"
)
def level_evenness(data: Dataset) -> Vector:
    """How evenly levels are used.

    Entropy of each categorical column, over the most that its levels allow. It is 1 if the levels
    are equally common, and 0 for a constant column. "Missing" counts as a level.

    High values mean balanced categories; low values, one that dominates.

    Source: https://doi.org/10.1016/0022-5193(66)90013-0

    >>> data = Dataset(["x", "x", "y", None])
    >>> level_evenness(data).round(4).tolist()
    [0.9464]
    """
    levels = column_levels(data)
    return ratio(levels.entropies, np.log2(np.maximum(levels.sizes, 2))).clip(max=1)
