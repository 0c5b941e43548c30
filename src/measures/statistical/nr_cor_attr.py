import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared.column_pairs import MAX_PAIRED_COLUMNS, pair_correlations


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def nr_cor_attr(
    data: Dataset,
    *,
    threshold: float = 0.5,
    normalize: bool = True,
    max_attr_num: int | None = MAX_PAIRED_COLUMNS,
) -> float:
    """Share of the pairs of columns whose absolute correlation is at least `threshold`.

    `normalize=False` gives their number. With over `max_attr_num` columns, it is estimated from
    that many, drawn at random.

    >>> round(nr_cor_attr(Dataset([[1, 6, 1], [2, 4, 0], [3, 2, 1]])), 3)
    0.333
    """
    correlations = pair_correlations(data, max_attr_num)
    strong = int(np.count_nonzero(correlations >= threshold))
    return strong * (1 if normalize else math.comb(data.numeric.shape[1], 2)) / len(correlations)
