import math

from metafeatures import Dataset, measure
from metafeatures.shared import canonical_correlations


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def p_trace(data: Dataset) -> float:
    """Variance that lies between classes.

    Pillai's trace: the sum of the squared canonical correlations.

    This is a statistic of MANOVA. High values mean linear separability; 0 means class means that
    coincide.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(p_trace(data), 6)
    0.5
    """
    return float((canonical_correlations(data) ** 2).sum())
