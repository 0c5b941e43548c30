from metafeatures import Dataset, measure
from metafeatures.shared import canonical_correlations


@measure(
    tasks=("classification",),
    range=(0, 1),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def w_lambda(data: Dataset) -> float:
    """Variance that lies within classes.

    Wilks' lambda: the product of 1 - r^2 over the canonical correlations r. It is near 0 if the
    class means lie far apart, and 1 if they coincide.

    This is a statistic of MANOVA. Low values mean linear separability; high values, class overlap.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(w_lambda(data), 6)
    0.5
    """
    return float((1 - canonical_correlations(data) ** 2).prod())
