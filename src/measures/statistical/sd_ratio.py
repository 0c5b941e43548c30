import math

import numpy as np

from metafeatures import Dataset, Undefined, Vector, measure
from metafeatures.arrays import Matrix
from metafeatures.shared import class_blocks, class_counts, deviations, require_two_classes


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def sd_ratio(data: Dataset, *, ddof: int = 1) -> float:
    """How much class covariances differ.

    How much the classes' covariance matrices differ: 1 if they are equal, and more otherwise. It is
    exp(M / (d (n - K))) for n rows, d columns and K classes, where M is Box's statistic with its
    small-sample correction.

    High values mean heteroscedasticity, which favours QDA; values near 1, the equal covariances
    that LDA assumes.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([0, 2, 2, 4], ["a", "a", "b", "b"])
    >>> round(sd_ratio(data), 6)
    1.0
    """
    require_two_classes(data)
    freedom = class_counts(data) - 1
    d, total = data.numeric_width, freedom.sum()
    if freedom.min() < max(d, ddof):
        raise Undefined("a class has too few rows for its covariance matrix to have full rank")
    residuals = map(deviations, class_blocks(data))
    covariances = np.array([rows.T @ rows / (len(rows) - ddof) for rows in residuals])
    pooled = np.tensordot(freedom / total, covariances, 1)
    log_ratios = _log_determinants(pooled[None]) - _log_determinants(covariances)
    weight = (2 * d**2 + 3 * d - 1) / (6 * (d + 1) * (len(freedom) - 1))
    correction = 1 - weight * ((1 / freedom).sum() - 1 / total)
    return float(np.exp(correction * (freedom @ log_ratios) / (d * total)))


def _log_determinants(covariances: Matrix) -> Vector:
    """By way of the correlations, so that what counts as singular does not depend on units."""
    spreads = np.sqrt(covariances.diagonal(axis1=1, axis2=2))
    if not np.isfinite(spreads).all():
        raise Undefined("the values are too large to square")
    if spreads.all():
        variances = np.linalg.eigvalsh(covariances / spreads[:, None] / spreads[:, :, None])
        if (variances[:, 0] > 1e-12 * variances[:, -1]).all():
            return np.asarray(np.log(variances * spreads**2).sum(axis=1))
    raise Undefined("a class's covariance matrix is singular")
