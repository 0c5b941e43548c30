import math

from metafeatures import Dataset, measure
from metafeatures.shared import missing_counts


@measure(
    range=(0, math.inf),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def missing_cells(data: Dataset) -> float:
    """Number of missing cells.

    Infinite cells count too, and the target does not.

    High values mean many missing values (NaN, null) to impute; 0 means complete data.

    Source: https://doi.org/10.1145/2641190.2641198

    >>> missing_cells(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    3.0
    """
    return float(missing_counts(data).by_column.sum())
