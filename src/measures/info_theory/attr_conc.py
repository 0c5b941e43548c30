import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import associate, paired_codes


@measure(
    range=(0, 1),
    per_column="categorical pairs",
    reference="Kalousis and Hilario (2001), Model selection via meta-learning",
)
def attr_conc(data: Dataset, *, max_attr_num: int | None = 12) -> Vector:
    """How well a column predicts another.

    Goodman and Kruskal's tau for predicting column a from column b, for each ordered pair. Pairs
    run (1, 2), (1, 3), ..., (2, 1) and so on. Tau is undefined if a is constant. With over
    `max_attr_num` columns, that many are drawn at random.

    High values mean redundant, strongly associated features; 0 means independent ones.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([["x", "u"], ["x", "u"], ["y", "v"], ["y", "w"]])
    >>> attr_conc(data).round(4).tolist()
    [1.0, 0.6]
    """
    codes = paired_codes(data, max_attr_num)
    return associate(codes, codes).concentration[~np.eye(codes.shape[1], dtype=bool)]
