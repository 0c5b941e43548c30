import math

from metafeatures import Dataset, Undefined, Vector, measure
from metafeatures.shared import distinct_counts


@measure(range=(0, math.inf), per_column="numbers")
def distinct_values(data: Dataset) -> Vector:
    """Distinct values in a numeric column.

    "Missing" is not one.

    High values mean continuous features; few unique values mean flags, counts or ratings.

    >>> distinct_values(Dataset([[1, 5], [2, 5], [3, None]])).tolist()
    [3.0, 1.0]
    """
    if data.is_categorical.all():
        raise Undefined("there is no numeric column")
    return distinct_counts(data)[~data.is_categorical]
