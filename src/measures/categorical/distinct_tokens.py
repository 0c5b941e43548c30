import math

import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels


@measure(range=(0, math.inf), per_column="levels")
def distinct_tokens(data: Dataset) -> Vector:
    """Distinct words in a column.

    Number of distinct tokens in each categorical column. White space separates tokens.

    High values mean a large vocabulary, as in free text; low values, a few fixed labels.

    >>> data = Dataset(["gate 12", "gate 12", "bar", "pub", None])
    >>> distinct_tokens(data).tolist()
    [4.0]
    """
    texts = (" ".join(map(str, labels)) for labels in column_levels(data).labels)
    return np.array([len(set(text.split())) for text in texts], float)
