import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import distinct_counts, require_numbers


@measure(range=(0, math.inf))
def distinct_values(data: Dataset) -> Vector:
    """Number of distinct values in each numeric column. A gap is not a value.

    >>> distinct_values(Dataset([[1, 5], [2, 5], [3, None]])).tolist()
    [3.0, 1.0]
    """
    require_numbers(data)
    return distinct_counts(data)[~data.table.is_categorical]
