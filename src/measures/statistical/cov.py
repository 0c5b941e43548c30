import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_pairs import MAX_PAIRED_COLUMNS, pair_products
from metafeatures.shared.covariance import degrees_of_freedom


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def cov(data: Dataset, *, ddof: int = 1, max_attr_num: int | None = MAX_PAIRED_COLUMNS) -> Vector:
    """Absolute covariance of each pair of columns, with divisor n - `ddof`.

    Pairs run (2, 1), (3, 1), (3, 2) and so on. With over `max_attr_num` columns, that many are
    drawn at random.

    >>> cov(Dataset([[1, 6], [2, 4], [3, 2]])).tolist()
    [2.0]
    """
    return pair_products(data, max_attr_num) / degrees_of_freedom(data, ddof)
