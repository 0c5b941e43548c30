"""Formulas that the measures and the learners have in common."""

from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Mask, Matrix, Vector

SQUASH_LIMIT = 4.0


def squash(scores: Matrix) -> Matrix:
    """Leaves ordinary standard scores nearly as they are, and keeps all within `SQUASH_LIMIT`."""
    return np.asarray(scores / np.sqrt(1 + np.square(scores / SQUASH_LIMIT)))


def commonest_indicators(codes: Integers, most: int) -> Matrix:
    """A 0/1 column for each of the `most` commonest codes, or just one if there are two."""
    counts = np.bincount(codes)
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return np.asarray(codes[:, None] == commonest[: 1 if len(commonest) == 2 else most], float)


def midranks(X: Matrix) -> Matrix:
    """Each cell's rank in its column, from 0.5. Equal cells share the mean of their ranks.

    >>> midranks(np.array([[7.0], [3.0], [7.0]])).ravel().tolist()
    [2.0, 0.5, 2.0]
    """
    columns = np.ascontiguousarray(X.T)
    order = np.argsort(columns, axis=1) + len(X) * np.arange(len(columns))[:, None]
    ordered, is_first = columns.take(order), np.ones(columns.shape, bool)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(is_first)
    lengths, ranks = np.diff(starts, append=X.size), np.empty(X.size)
    ranks[order.ravel()] = np.repeat(starts % len(X) + lengths / 2, lengths)
    return ranks.reshape(columns.shape).T


def column_aucs(member: Mask, response: Matrix) -> Vector:
    """The area under the ROC curve of each column of `member` that has rows on both sides."""
    inside = member.sum(axis=0)
    pairs = inside * (len(member) - inside)
    wins = (midranks(response) * member).sum(axis=0) - inside**2 / 2
    return np.asarray(wins[pairs > 0] / pairs[pairs > 0])


class RidgeFit(NamedTuple):
    weights: Matrix
    predictions: Matrix
    """Of each row, by the fit to all the others."""
    error: float


def ridge_leave_one_out(X: Matrix, Y: Matrix, penalties: Vector) -> RidgeFit:
    """Ridge regression without an intercept, under the penalty with least leave-one-out error."""
    variances, axes = np.linalg.eigh(X.T @ X)
    X = X @ axes
    moments = X.T @ Y
    shrinkage = 1 / (variances.clip(0)[:, None] + penalties)
    leverages = np.square(X) @ shrinkage
    fitted = np.tensordot(X, shrinkage[:, :, None] * moments[:, None, :], 1)
    residuals = (Y[:, None, :] - fitted) / (1 - leverages[:, :, None])
    errors = np.einsum("ijk,ijk->j", residuals, residuals)
    best = errors.argmin()
    weights = axes @ (shrinkage[:, [best]] * moments)
    return RidgeFit(weights, Y - residuals[:, best], float(errors[best]))
