"""The two tests of whether directions of a candidate explain the targets' residuals."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtrc

from .blocks import Matrix

NEGLIGIBLE = 1e-9  # Share of a sum of squares below which a direction counts as absent.
CHUNK_CELLS = 2**22


def whitening(gram: Matrix, scale: float | None = None) -> Matrix:
    """Return T such that X @ T is an orthonormal basis of X, leading direction first.

    `gram` is X'X. Directions that are negligible beside `scale`, by default the leading one's
    sum of squares, are left out.
    """
    squares, directions = np.linalg.eigh(gram)
    kept = squares > NEGLIGIBLE * (squares.max(initial=0.0) if scale is None else scale)
    transform: Matrix = (directions[:, kept] / np.sqrt(squares[kept]))[:, ::-1]
    return np.ascontiguousarray(transform)


def likelihood_ratio_p(candidate: Matrix, residuals: Matrix, free_rows: int) -> float:
    """P-value of the Gaussian likelihood ratio, with Bartlett's factor, for two orthonormal bases."""
    q, k = candidate.shape[1], residuals.shape[1]
    correlations = np.linalg.svd(candidate.T @ residuals, compute_uv=False)
    log_ratio = -np.log(np.maximum(1 - correlations**2, np.finfo(float).eps)).sum()
    return float(chdtrc(q * k, max(0.0, (free_rows - (k + q + 1) / 2) * log_ratio)))


def robust_score_p(
    candidate: Matrix, residuals: Matrix, leverage: Matrix, families: csr_array | None
) -> float:
    """P-value of the score test that assumes neither equal variances nor independent relatives.

    With few or unequal families the statistic is far from chi-squared. It is referred instead to
    its distribution when each family's residuals flip sign at random (the wild bootstrap), by way
    of that distribution's first three cumulants, which are known exactly.
    """
    inflated = residuals / np.sqrt(np.maximum(1 - leverage, NEGLIGIBLE))[:, None]
    transform = whitening(sum(part.T @ part for part in _scores(candidate, inflated, families)))
    statistic = np.square((candidate.T @ residuals).ravel() @ transform).sum()
    weight = np.concatenate(
        [np.square(part @ transform).sum(axis=1) for part in _scores(candidate, inflated, families)]
    )
    variance = 2 * np.sum(weight * (1 - weight))
    if variance < 1e-6:  # Each direction rests on one family: nothing can be concluded.
        return 1.0
    third = 8 * np.sum(weight * (1 - weight) * (1 - 2 * weight))
    skewness = max(third / variance**1.5, 0.1)  # A floor errs towards larger p-values.
    degrees = 8 / skewness**2
    standardised = (statistic - weight.sum()) / np.sqrt(variance)
    return float(chdtrc(degrees, max(0.0, degrees + standardised * np.sqrt(2 * degrees))))


def _scores(candidate: Matrix, residuals: Matrix, families: csr_array | None) -> Iterator[Matrix]:
    """Yield each family's products of candidate and residual columns, some families at a time."""
    if families is not None:
        yield np.hstack([families @ (residuals * column[:, None]) for column in candidate.T])
        return
    step = max(1, CHUNK_CELLS // (candidate.shape[1] * residuals.shape[1]))
    for start in range(0, len(candidate), step):
        rows = slice(start, start + step)
        products = candidate[rows, :, None] * residuals[rows, None, :]
        yield products.reshape(len(products), -1)
