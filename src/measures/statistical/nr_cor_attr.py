import math

import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import pair_products, ratio


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def nr_cor_attr(
    data: Dataset,
    *,
    threshold: float = 0.5,
    normalize: bool = True,
    max_attr_num: int | None = 5_000,
) -> float:
    """Share of correlated column pairs.

    Share of the pairs of columns whose absolute correlation is at least `threshold`.
    `normalize=False` gives their number. With over `max_attr_num` columns, it is estimated from
    that many, drawn at random.

    High values mean many correlated, redundant features (multicollinearity); 0 means none.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> round(nr_cor_attr(Dataset([[1, 6, 1], [2, 4, 0], [3, 2, 1]])), 3)
    0.333
    """
    pairs = pair_products(data, max_attr_num)
    # A correlation that equals the threshold counts, whichever way it rounds.
    n_strong = int(np.count_nonzero(ratio(np.abs(pairs.dot), pairs.norms) >= threshold - 1e-9))
    return n_strong * (1 if normalize else math.comb(data.numeric_width, 2)) / len(pairs.dot)
