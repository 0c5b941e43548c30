from metafeatures import Dataset, Vector, measure
from metafeatures.shared import mahalanobis_squares


@measure(
    tasks=("classification",),
    cost="model",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def f1v(data: Dataset) -> Vector:
    """Class overlap on the best direction.

    For each pair of classes, 1 / (1 + Fisher's ratio along the best direction). The ratio is g'
    pinv(W) g, where g is the difference of the class means and W is the classes' covariance
    matrices averaged by size. NaN where a class has only one row.

    High values mean class overlap in every direction; values near 0, linear separability, as LDA
    would find it.

    Source: https://doi.org/10.1145/3347711

    >>> f1v(Dataset([[0], [2], [4], [6]], ["a", "a", "b", "b"])).round(4).tolist()  # g = 4, W = 2
    [0.1111]
    """
    return 1 / (1 + mahalanobis_squares(data))
