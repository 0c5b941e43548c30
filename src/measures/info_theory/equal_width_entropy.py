import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.contingency import code_entropies, equal_width_codes


@measure(range=(0, math.inf))
def equal_width_entropy(data: Dataset) -> Vector:
    """Entropy in bits of each numeric column, cut into round(n^(1/3)) bins of equal width.

    Unlike `attr_ent`, whose bins are equally full, it falls with skew and outliers.

    >>> equal_width_entropy(Dataset([[1, 7], [2, 7], [3, 7], [4, 7]])).tolist()
    [1.0, 0.0]
    """
    return code_entropies(equal_width_codes(data))
