import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.covariance import degrees_of_freedom, scatter_eigenvalues


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def eigenvalues(data: Dataset, *, ddof: int = 1) -> Vector:
    """Eigenvalues of the covariance matrix, ascending: the variances of the principal components.

    >>> eigenvalues(Dataset([[1, 1], [2, 2], [3, 3]])).round(6).tolist()
    [0.0, 2.0]
    """
    return scatter_eigenvalues(data) / degrees_of_freedom(data, ddof)
