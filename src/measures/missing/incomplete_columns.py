import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import missing_counts


@measure(
    range=(0, math.inf),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def incomplete_columns(data: Dataset) -> float:
    """Number of columns with a missing cell.

    High values mean that many features have missing values (NaN, null) to impute; 0 means complete
    data.

    Source: https://doi.org/10.1145/2641190.2641198

    >>> incomplete_columns(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    1.0
    """
    return float(np.count_nonzero(missing_counts(data).by_column))
