"""The two tests of whether directions of a candidate explain the targets' residuals."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtrc

from metafeatures.arrays import Matrix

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
    """P-value of the likelihood ratio with Bartlett's factor. Both bases are orthonormal."""
    q, k = candidate.shape[1], residuals.shape[1]
    correlations = np.linalg.svd(candidate.T @ residuals, compute_uv=False)
    log_ratio = -np.log(np.maximum(1 - correlations**2, np.finfo(float).eps)).sum()
    return float(chdtrc(q * k, max(0.0, (free_rows - (k + q + 1) / 2) * log_ratio)))


def robust_score_p(
    candidate: Matrix, residuals: Matrix, inflated: Matrix, families: csr_array | None
) -> float:
    """P-value of a score test that assumes neither equal variances nor independent relatives.

    The statistic is the squared length of the score. It is referred to its distribution when each
    family's `inflated` residuals flip sign at random (the wild bootstrap), by way of that
    distribution's first three cumulants, which are known exactly. Dividing by the estimated
    covariance instead loses most of the power when families are few or of unequal size.
    """
    covariance, weighted = np.zeros((2, *[candidate.shape[1] * residuals.shape[1]] * 2))
    own_squares = own_cubes = 0.0
    for scores in _scores(candidate, inflated, families):
        lengths = np.square(scores).sum(axis=1)
        covariance += scores.T @ scores
        weighted += (scores.T * lengths) @ scores
        own_squares += np.sum(lengths**2)
        own_cubes += np.sum(lengths**3)
    variance = 2 * (np.square(covariance).sum() - own_squares)
    if variance <= NEGLIGIBLE * own_squares:  # Each direction rests on one family alone.
        return 1.0
    third = 8 * (np.sum(covariance * (covariance @ covariance - 3 * weighted)) + 2 * own_cubes)
    degrees = 8 / max(third / variance**1.5, 0.1) ** 2  # A floor on skewness errs on the safe side.
    excess = np.square(candidate.T @ residuals).sum() - np.trace(covariance)
    return float(chdtrc(degrees, max(0.0, degrees + excess * np.sqrt(2 * degrees / variance))))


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
