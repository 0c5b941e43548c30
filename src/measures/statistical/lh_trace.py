import math

from metafeatures import Dataset, Undefined, measure
from metafeatures.shared import canonical_correlations


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def lh_trace(data: Dataset) -> float:
    """How far apart the class means lie.

    The Lawley-Hotelling trace: the sum of r^2 / (1 - r^2) over the canonical correlations r.

    This is a statistic of MANOVA. High values mean linear separability; 0 means class means that
    coincide.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(lh_trace(data), 6)
    1.0
    """
    squares = canonical_correlations(data) ** 2
    if squares[0] == 1:
        raise Undefined("a combination of the columns is constant within each class")
    return float((squares / (1 - squares)).sum())
