import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared.column_statistics import gap_counts


@measure(
    range=(0, math.inf),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def incomplete_columns(data: Dataset) -> float:
    """Number of columns with a missing cell.

    >>> incomplete_columns(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    1.0
    """
    return float(np.count_nonzero(gap_counts(data)))
