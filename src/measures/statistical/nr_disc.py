import math

from metafeatures import Dataset, measure
from metafeatures.shared.discriminants import canonical_correlations


@measure(
    tasks=("classification",),
    range=(1, math.inf),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def nr_disc(data: Dataset) -> float:
    """Number of discriminant functions, which is that of the canonical correlations.

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(nr_disc(data), 6)
    1.0
    """
    return float(len(canonical_correlations(data)))
