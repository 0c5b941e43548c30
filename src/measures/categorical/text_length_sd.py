import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels


@measure(range=(0, math.inf), per_column="levels")
def text_length_sd(data: Dataset) -> Vector:
    """Spread of the text's length.

    Standard deviation, with divisor n, of the lengths of each categorical column's cells. It is 0
    for codes of a fixed width.

    High values suggest free text; low values, strings of one format.

    >>> data = Dataset(["gate 12", "gate 12", "bar", "pub", None])
    >>> text_length_sd(data).tolist()
    [2.0]
    """
    levels = column_levels(data)
    lengths = levels.map_text(len)
    means = levels.cell_mean(lengths)[levels.column]
    return np.sqrt(levels.cell_mean((lengths - means) ** 2))
