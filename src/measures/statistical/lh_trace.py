import math

from metafeatures import Dataset, measure
from metafeatures.shared.discriminants import discriminant_eigenvalues


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def lh_trace(data: Dataset) -> float:
    """The Lawley-Hotelling trace: the sum of r^2 / (1 - r^2) over the canonical correlations r.

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(lh_trace(data), 6)
    1.0
    """
    return float(discriminant_eigenvalues(data).sum())
