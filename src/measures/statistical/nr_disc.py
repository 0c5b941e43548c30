import math

from metafeatures import Dataset, measure
from metafeatures.shared import canonical_correlations


@measure(
    tasks=("classification",),
    range=(1, math.inf),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def nr_disc(data: Dataset) -> float:
    """Directions that separate classes.

    Number of discriminant functions, which is that of the canonical correlations.

    High values mean that LDA has many directions in which to tell classes apart; two classes give
    1.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(nr_disc(data), 6)
    1.0
    """
    return float(len(canonical_correlations(data)))
