import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_entropies


@measure(
    range=(0, math.inf),
    per_column="categorical",
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def attr_ent(data: Dataset) -> Vector:
    """Entropy of each column, in bits.

    Numeric columns are cut into bins of equal frequency.

    High values mean many equally common values; 0 means a constant column.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> attr_ent(Dataset(["x", "x", "y", "z"])).tolist()
    [1.5]
    """
    return column_entropies(data)
