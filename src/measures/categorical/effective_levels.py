import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels


@measure(
    range=(1, math.inf),
    per_column="levels",
    reference="Hill (1973), Diversity and evenness: a unifying notation and its consequences",
)
def effective_levels(data: Dataset) -> Vector:
    """Effective number of levels.

    How many equally common levels would give each categorical column's entropy H: 2^H. "Missing"
    counts as a level.

    High values mean many categories in real use; 1 means a constant column.

    Source: https://doi.org/10.2307/1934352

    >>> data = Dataset(["x", "x", "y", "y"])
    >>> effective_levels(data).tolist()
    [2.0]
    """
    return 2 ** column_levels(data).entropies
