import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import entropy, equal_width_codes


@measure(range=(0, math.inf), per_column="numbers")
def equal_width_entropy(data: Dataset) -> Vector:
    """How flat a column's histogram is.

    Entropy in bits of each numeric column, cut into round(n^(1/3)) bins of equal width. Unlike
    `attr_ent`, whose bins are equally full, it falls with skew and outliers.

    High values mean a flat histogram; low values, one that piles up in a few bins.

    >>> equal_width_entropy(Dataset([[1, 7], [2, 7], [3, 7], [4, 7]])).tolist()
    [1.0, 0.0]
    """
    bins = (np.bincount(codes + 1)[1:] for codes in equal_width_codes(data).T)
    return np.array([entropy(counts[counts > 0]) if counts.any() else np.nan for counts in bins])
