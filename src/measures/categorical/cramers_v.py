import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels, level_cells, ratio


@measure(
    tasks=("classification", "regression"),
    range=(0, 1),
    per_column="levels",
    reference="Bergsma (2013), A bias-correction for Cramér's V and Tschuprow's T",
)
def cramers_v(data: Dataset) -> Vector:
    """Tie of categories to the target.

    Cramér's V of each categorical column and the target, corrected for bias. Unlike the plain V, it
    does not grow with the number of levels. It is undefined for a constant column, and if no level
    or no class recurs. "Missing" counts as a level. A regression target is cut into deciles.

    High values mean a strong association with the target, as by a chi-squared test; 0 means
    independence.

    Source: https://doi.org/10.1016/j.jkss.2012.10.002

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> cramers_v(data).round(4).tolist()
    [1.0, 0.0]
    """
    cells, n = level_cells(data), data.n_rows
    levels, classes = column_levels(data).sizes - 1, len(cells.class_counts) - 1
    phi_squared = np.bincount(cells.column, cells.rows * cells.lift) / n - 1
    excess = phi_squared - levels * classes / (n - 1)
    most = np.minimum(levels - levels**2 / (n - 1), classes - classes**2 / (n - 1))
    return ratio(excess.clip(0, most), most) ** 0.5
