from metafeatures import Dataset, Vector, measure
from metafeatures.shared import canonical_correlations


@measure(
    tasks=("classification",),
    range=(0, 1),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def can_cor(data: Dataset) -> Vector:
    """Correlation of columns and class.

    Canonical correlations between the columns and the class indicators, largest first. There is one
    fewer than there are classes, or as many as the rank of the centred columns if that is less.

    Values near 1 mean linear separability, as LDA would find it; values near 0, class means that
    coincide.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> (can_cor(data) ** 2).round(6).tolist()  # Half the variance lies between the classes.
    [0.5]
    """
    return canonical_correlations(data)
