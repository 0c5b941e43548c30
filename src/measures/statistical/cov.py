import math

import numpy as np

from metafeatures import Dataset, Undefined, Vector, measure
from metafeatures.shared import pair_products


@measure(
    range=(0, math.inf),
    per_column="numeric pairs",
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def cov(data: Dataset, *, ddof: int = 1, max_attr_num: int | None = 5_000) -> Vector:
    """Covariance between columns.

    Absolute covariance of each pair of columns, with divisor n - `ddof`. Pairs run (2, 1), (3, 1),
    (3, 2) and so on. With over `max_attr_num` columns, that many are drawn at random.

    High values mean features that vary together, or are in large units; 0 means no linear relation.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> cov(Dataset([[1, 6], [2, 4], [3, 2]])).tolist()
    [2.0]
    """
    if data.n_rows <= ddof:
        raise Undefined(f"a spread needs at least {ddof + 1} rows")
    return np.abs(pair_products(data, max_attr_num).dot) / (data.n_rows - ddof)
