import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import level_texts


@measure(range=(0, math.inf))
def distinct_tokens(data: Dataset) -> Vector:
    """Number of distinct tokens in each categorical column.

    White space separates tokens.

    >>> data = Dataset(["gate 12", "gate 12", "bar", "pub", None])
    >>> distinct_tokens(data).tolist()
    [4.0]
    """
    return np.array([len(set(" ".join(texts).split())) for texts in level_texts(data)], float)
