import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.contingency import column_entropies


@measure(
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def attr_ent(data: Dataset) -> Vector:
    """Entropy of each column, in bits.

    Numeric columns are cut into bins of equal frequency.

    >>> attr_ent(Dataset(["x", "x", "y", "z"])).tolist()
    [1.5]
    """
    return column_entropies(data)
