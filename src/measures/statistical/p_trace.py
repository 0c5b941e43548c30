import math

from metafeatures import Dataset, measure
from metafeatures.shared.discriminants import canonical_correlations


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def p_trace(data: Dataset) -> float:
    """Pillai's trace: the sum of the squared canonical correlations.

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(p_trace(data), 6)
    0.5
    """
    return float((canonical_correlations(data) ** 2).sum())
