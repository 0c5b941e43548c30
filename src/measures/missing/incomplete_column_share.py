import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import missing_counts


@measure(
    range=(0, 1),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def incomplete_column_share(data: Dataset) -> float:
    """Share of incomplete columns.

    Share of the columns with a missing cell.

    High values mean missing values (NaN, null) in most features; 0 means complete data.

    Source: https://doi.org/10.1145/2641190.2641198

    >>> incomplete_column_share(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    0.5
    """
    return int(np.count_nonzero(missing_counts(data).by_column)) / data.n_columns
