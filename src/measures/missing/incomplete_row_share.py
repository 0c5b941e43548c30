import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import missing_counts


@measure(
    range=(0, 1),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def incomplete_row_share(data: Dataset) -> float:
    """Share of incomplete rows.

    Share of the rows with a missing cell: what dropping such rows would lose.

    High values mean that missing values (NaN, null) leave few complete cases; 0 means complete
    data.

    Source: https://doi.org/10.1145/2641190.2641198

    >>> incomplete_row_share(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    0.75
    """
    return int(np.count_nonzero(missing_counts(data).by_row)) / data.n_rows
