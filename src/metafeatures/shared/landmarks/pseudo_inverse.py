"""Divide by matrices of products, which collinear columns make singular."""

import numpy as np

from metafeatures.arrays import Matrix
from metafeatures.shared.blas import one_blas_thread

SMALLEST_EIGENVALUE = 1e-8
ROUNDING_NOISE = 1e-12
MIN_FACTORED_SIZE = 32


def divide(vectors: Matrix, products: Matrix, power: int = 1) -> Matrix:
    """For each matrix of a stack, its `vectors` times a power of its pseudo-inverse.

    Eigenvalues up to `SMALLEST_EIGENVALUE` count as zero. A Cholesky factor costs a tenth of
    finding them, and serves wherever it shows that none is near that bound.
    """
    quotients, unsettled = np.empty_like(vectors), np.ones(len(vectors), bool)
    if products.shape[-1] >= MIN_FACTORED_SIZE:
        for position, matrix in enumerate(products):
            if (found := _by_cholesky(vectors[position], matrix, power)) is not None:
                quotients[position], unsettled[position] = found, False
    if unsettled.any():
        eigenvalues, axes = np.linalg.eigh(products[unsettled])
        kept = np.where(eigenvalues > SMALLEST_EIGENVALUE, eigenvalues, np.inf)[:, None]
        quotients[unsettled] = (vectors[unsettled] @ axes / kept**power) @ axes.swapaxes(1, 2)
    return quotients


def _by_cholesky(vectors: Matrix, products: Matrix, power: int) -> Matrix | None:
    from scipy.linalg import lapack

    with one_blas_thread():
        factor, pivots, rank, _ = lapack.dpstrf(products.T, ROUNDING_NOISE)
        if rank == 0:
            return None
        inverse = np.triu(lapack.dtrtri(factor[:rank, :rank])[0])
    # The sum bounds the reciprocal of the least eigenvalue that is not noise.
    if not np.einsum("ij,ij", inverse, inverse) * SMALLEST_EIGENVALUE < 1:
        return None
    # The pivots put the independent columns first; each of the rest gives a null direction.
    null = np.vstack([-inverse @ factor[:rank, rank:], np.eye(len(factor) - rank)])
    null = np.linalg.qr(null)[0] if null.size else null
    quotients: Matrix = vectors[:, pivots - 1]
    quotients -= quotients @ null @ null.T
    for _ in range(power):
        quotients[:, :rank], quotients[:, rank:] = quotients[:, :rank] @ inverse @ inverse.T, 0
        quotients -= quotients @ null @ null.T
    return quotients[:, pivots.argsort()]
