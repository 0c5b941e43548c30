import math

from metafeatures import Dataset, Undefined, Vector, measure
from metafeatures.shared import scatter_eigenvalues


@measure(range=(0, math.inf), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def eigenvalues(data: Dataset, *, ddof: int = 1) -> Vector:
    """Variance of principal components.

    Eigenvalues of the covariance matrix, ascending: the variances of the principal components.

    This is the explained variance of PCA. A few high values mean correlated features or unequal
    units; values near 0, collinearity.

    Source: https://doi.org/10.1016/j.knosys.2021.108101

    >>> eigenvalues(Dataset([[1, 1], [2, 2], [3, 3]])).round(6).tolist()
    [0.0, 2.0]
    """
    if data.n_rows <= ddof:
        raise Undefined(f"a spread needs at least {ddof + 1} rows")
    return scatter_eigenvalues(data) / (data.n_rows - ddof)
