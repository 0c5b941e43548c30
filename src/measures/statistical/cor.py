import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import pair_products, ratio


@measure(
    range=(0, 1),
    per_column="numeric pairs",
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def cor(data: Dataset, *, max_attr_num: int | None = 5_000) -> Vector:
    """Correlation between columns.

    Absolute Pearson correlation of each pair of columns; undefined if one is constant. Pairs run
    (2, 1), (3, 1), (3, 2) and so on. With over `max_attr_num` columns, that many are drawn at
    random.

    High values mean correlated, redundant features (multicollinearity); values near 0, no linear
    relation.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> cor(Dataset([[1, 6, 1], [2, 4, 0], [3, 2, 1]])).round(6).tolist()
    [1.0, 0.0, 0.0]
    """
    pairs = pair_products(data, max_attr_num)
    return ratio(np.abs(pairs.dot), pairs.norms).clip(max=1)
