import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import cell_means, column_levels, text_sizes


@measure(range=(0, math.inf))
def text_length_sd(data: Dataset) -> Vector:
    """Standard deviation, with divisor n, of the lengths of each categorical column's cells.

    It is 0 for codes of a fixed width.

    >>> data = Dataset(["gate 12", "gate 12", "bar", "pub", None])
    >>> text_length_sd(data).tolist()
    [2.0]
    """
    lengths = text_sizes(data, len)
    means = cell_means(data, lengths)[column_levels(data).column]
    return np.sqrt(cell_means(data, (lengths - means) ** 2))
