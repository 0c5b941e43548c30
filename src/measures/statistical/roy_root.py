import math

from metafeatures import Dataset, InputError, Undefined, measure
from metafeatures.shared import canonical_correlations


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Rivolli et al. (2022), Meta-features for meta-learning",
)
def roy_root(data: Dataset, *, criterion: str = "eigval") -> float:
    """Separation on the best direction.

    Roy's largest root: r^2 / (1 - r^2) for the largest canonical correlation r. With
    `criterion="cancor"` it is r^2.

    This is a statistic of MANOVA. High values mean linear separability along one direction; 0 means
    class means that coincide.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(roy_root(data), 6)
    1.0
    """
    if criterion not in ("eigval", "cancor"):
        raise InputError(f"criterion must be 'eigval' or 'cancor', not {criterion!r}.")
    square = float(canonical_correlations(data)[0] ** 2)
    if criterion == "cancor":
        return square
    if square == 1:
        raise Undefined("a combination of the columns is constant within each class")
    return square / (1 - square)
