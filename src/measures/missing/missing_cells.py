import math

from metafeatures import Dataset, measure
from metafeatures.shared.column_statistics import gap_counts


@measure(
    range=(0, math.inf),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def missing_cells(data: Dataset) -> float:
    """Number of cells that are missing or infinite. The target does not count.

    >>> missing_cells(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    3.0
    """
    return float(gap_counts(data).sum())
