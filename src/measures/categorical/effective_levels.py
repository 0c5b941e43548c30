import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import level_entropies


@measure(
    range=(1, math.inf),
    reference="Hill (1973), Diversity and evenness: a unifying notation and its consequences",
)
def effective_levels(data: Dataset) -> Vector:
    """How many equally common levels would give each categorical column's entropy H: 2^H.

    "Missing" counts as a level.

    >>> data = Dataset(["x", "x", "y", "y"])
    >>> effective_levels(data).tolist()
    [2.0]
    """
    return 2 ** level_entropies(data)
