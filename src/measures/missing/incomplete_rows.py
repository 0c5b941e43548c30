import math

from metafeatures import Dataset, measure
from metafeatures.shared.column_statistics import incomplete_row_count


@measure(
    range=(0, math.inf),
    reference="Vanschoren et al. (2014), OpenML: networked science in machine learning",
)
def incomplete_rows(data: Dataset) -> float:
    """Number of rows with a missing cell.

    >>> incomplete_rows(Dataset([[1, None], [2, None], [3, None], [4, 5]]))
    3.0
    """
    return float(incomplete_row_count(data))
