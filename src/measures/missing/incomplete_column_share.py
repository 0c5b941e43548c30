import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared.column_statistics import gap_counts


@measure(
    range=(0, 1),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def incomplete_column_share(data: Dataset) -> float:
    """Share of the columns with a missing cell.

    >>> incomplete_column_share(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    0.5
    """
    return int(np.count_nonzero(gap_counts(data))) / data.n_columns
