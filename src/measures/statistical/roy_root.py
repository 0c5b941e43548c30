import math

from metafeatures import Dataset, InputError, measure
from metafeatures.shared.discriminants import canonical_correlations, discriminant_eigenvalues


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def roy_root(data: Dataset, *, criterion: str = "eigval") -> float:
    """Roy's largest root: r^2 / (1 - r^2) for the largest canonical correlation r.

    With `criterion="cancor"` it is r^2.

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(roy_root(data), 6)
    1.0
    """
    if criterion == "eigval":
        return float(discriminant_eigenvalues(data)[0])
    if criterion == "cancor":
        return float(canonical_correlations(data)[0] ** 2)
    raise InputError(f"criterion must be 'eigval' or 'cancor', not {criterion!r}.")
