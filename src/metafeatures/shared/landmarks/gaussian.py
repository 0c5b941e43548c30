"""Learners that need only means and second moments, fitted for all folds at once."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.landmarks.folds import Folds, strata
from metafeatures.shared.landmarks.pseudo_inverse import divide
from metafeatures.shared.landmarks.scores import Predictions
from metafeatures.shared.memo import shared

VARIANCE_SMOOTHING = 1e-9
CANCELLATION = 1e-13
MAX_STACKED_CELLS = 16_000_000
CELLS_PER_BLOCK, MIN_BLOCK_PLACES = 1 << 17, 128


class Moments(NamedTuple):
    """The rows stacked by fold, and the statistics of each fold's training rows."""

    rows: Integers
    """Folds x places. A short fold is padded with its last row."""
    places: Integers
    """Where each row is in the flattened `rows`."""
    anchors: Matrix
    """Classes x columns: a typical point of each class. Sums are taken from it, to stay small."""
    residuals: Matrix
    """Folds x places x columns: each row less its anchor, and 0 for padding."""
    counts: Matrix
    """Folds x classes x 1."""
    offsets: Matrix
    """Folds x classes x columns: the class means less the anchors."""
    scatter: Matrix
    """Folds x classes x columns: the sums of squares about the class means."""

    @property
    def priors(self) -> Matrix:
        priors: Matrix = self.counts / self.counts.sum(axis=1, keepdims=True)
        return priors

    @property
    def centred_means(self) -> Matrix:
        """The class means less the mean of all training rows."""
        means = self.anchors - self.anchors[0] + self.offsets
        centred: Matrix = means - (self.priors * means).sum(axis=1, keepdims=True)
        return centred


def gaussian_bayes(folds: Folds) -> Predictions:
    """Naive Bayes with a normal law for each class and column: scikit-learn's `GaussianNB`."""
    moments = _moments(*folds)
    variances = moments.scatter / moments.counts.clip(1)
    overall = (moments.priors * (variances + moments.centred_means**2)).sum(axis=1, keepdims=True)
    largest = overall.max(axis=2, keepdims=True)
    if not largest.any():
        raise Undefined("every column is constant")
    # scikit-learn smooths every column by the largest variance, which ties them to its units.
    scales = largest if folds.data.keep_order else overall
    variances += VARIANCE_SMOOTHING * np.where(scales > 0, scales, 1)

    means, weights = moments.anchors + moments.offsets, -0.5 * (scales > 0) / variances
    constants = 0.5 * np.log(variances).sum(axis=2)[:, None]

    def evidence(held_out: Matrix) -> Matrix:
        errors, found = np.empty_like(held_out), np.empty((*held_out.shape[:2], means.shape[1]))
        for k in range(means.shape[1]):
            np.subtract(held_out, means[:, k, None], out=errors)
            found[..., k, None] = np.square(errors, out=errors) @ weights[:, k, :, None]
        found -= constants
        return found

    return _most_likely(folds, moments, evidence)


def discriminant(folds: Folds) -> Predictions:
    """Normal classes with one covariance: scikit-learn's `LinearDiscriminantAnalysis`."""
    moments = _moments(*folds)
    if not moments.scatter.any():
        raise Undefined("no column varies within a class")
    means = moments.centred_means
    weights = _solve(folds, moments, means)
    constants = 0.5 * (means * weights).sum(axis=2)[:, None]

    def evidence(held_out: Matrix) -> Matrix:
        # A row's distance from the overall mean, by way of the first class's anchor and mean.
        held_out -= moments.anchors[0]
        held_out += means[:, :1] - moments.offsets[:, :1]
        found: Matrix = held_out @ weights.swapaxes(1, 2) - constants
        return found

    return _most_likely(folds, moments, evidence)


def least_squares(folds: Folds) -> Predictions:
    """Linear regression with an intercept."""
    moments, target = _moments(*folds), folds.data.target
    shifted = np.zeros((folds.n_folds, 1, moments.rows.shape[1]))
    shifted.flat[moments.places] = target - target[0]
    mean = _other_folds(shifted.sum(axis=2, keepdims=True)) / moments.counts
    products = _other_folds(shifted @ moments.residuals) / moments.counts
    slopes = _solve(folds, moments, products - mean * moments.offsets).swapaxes(1, 2)
    predicted = moments.residuals @ slopes + (mean - moments.offsets @ slopes)
    return Predictions(target[0] + predicted.ravel()[moments.places])


def _most_likely(
    folds: Folds, moments: Moments, evidence: Callable[[Matrix], Matrix]
) -> Predictions:
    """`evidence` gets some held-out rows of each fold, and gives their log-likelihoods by class."""
    X = folds.data.numeric
    with np.errstate(divide="ignore"):
        log_priors = np.log(moments.priors).swapaxes(1, 2)
    cells_per_place = folds.n_folds * max(moments.anchors.shape)
    blocks = _blocks(moments.rows.shape[1], cells_per_place, MIN_BLOCK_PLACES)

    def joint(block: slice) -> Matrix:
        return evidence(X[moments.rows[:, block]]) + log_priors

    @cache
    def all_joints() -> Matrix:
        return np.hstack(list(map(joint, blocks))).reshape(moments.rows.size, -1)[moments.places]

    def log_odds(k: int) -> Vector:
        rest = np.logaddexp.reduce(np.delete(all_joints(), k, axis=1), axis=1)
        odds: Vector = all_joints()[:, k] - rest
        return odds

    likeliest = np.hstack([joint(block).argmax(axis=2) for block in blocks])
    return Predictions(likeliest.ravel()[moments.places], log_odds)


def _blocks(length: int, cells_in_each: int, least: int = 1) -> list[slice]:
    """Cut a range so that temporary arrays stay small."""
    step = max(least, CELLS_PER_BLOCK // cells_in_each)
    return [slice(start, start + step) for start in range(0, length, step)]


def _solve(folds: Folds, moments: Moments, vectors: Matrix) -> Matrix:
    """Each fold's `vectors` times the pseudo-inverse of its pooled covariance.

    Columns are standardised first, so what counts as collinear does not depend on their units.
    """
    n_folds, _, n_columns = vectors.shape
    n_training = moments.counts.sum(axis=1, keepdims=True)
    scatter = moments.scatter.sum(axis=1, keepdims=True)
    scales = np.where(scatter > 0, scatter, np.inf) ** -0.5
    vectors = vectors * scales
    if n_columns < folds.data.n_rows and n_folds * n_columns**2 <= MAX_STACKED_CELLS:
        products = _other_folds(moments.residuals.swapaxes(1, 2) @ moments.residuals)
        products -= (moments.counts * moments.offsets).swapaxes(1, 2) @ moments.offsets
        products *= scales
        products *= scales.swapaxes(1, 2)
        solved = divide(vectors, products)
    else:
        residuals = moments.residuals.reshape(-1, n_columns)
        solved = np.empty_like(vectors)
        for fold in range(n_folds):
            rows = np.flatnonzero(folds.of_row != fold)
            Z = residuals[moments.places[rows]] - moments.offsets[fold, strata(folds.data)[rows]]
            Z *= scales[fold]
            if n_columns < len(rows):
                solved[fold] = divide(vectors[fold, None], (Z.T @ Z)[None])[0]
            else:  # The products of the rows are fewer, and have the same eigenvalues.
                solved[fold] = divide(vectors[fold, None] @ Z.T, (Z @ Z.T)[None], 2)[0] @ Z
    weights: Matrix = solved * scales * n_training
    return weights


def _other_folds(sums: Matrix) -> Matrix:
    """For each fold, the sum over the others. Subtracting its own would let an outlier leak."""
    others, later = np.empty_like(sums), np.zeros_like(sums[0])
    others[0] = 0
    for fold in range(1, len(sums)):  # `cumsum` is far slower along the first axis.
        np.add(others[fold - 1], sums[fold - 1], out=others[fold])
    for fold in range(len(sums) - 1, 0, -1):
        later += sums[fold]
        others[fold - 1] += later
    return others


@shared
def _moments(data: Dataset, n_folds: int, shuffled: bool) -> Moments:
    of_row, classes, X = Folds(data, n_folds, shuffled).of_row, strata(data), data.numeric
    class_sizes, fold_sizes = np.bincount(classes), np.bincount(of_row)
    n_classes, width = len(class_sizes), fold_sizes.max()
    # The median of each class's first, middle and last row.
    picks = (class_sizes - 1) * np.arange(3)[:, None] // 2 + class_sizes.cumsum() - class_sizes
    anchors = np.sort(X[classes.argsort(kind="stable")[picks]], axis=0)[1]

    cells = of_row * n_classes + classes
    ranks = np.minimum(np.arange(width), fold_sizes[:, None] - 1)
    rows = cells.argsort(kind="stable")[ranks + (fold_sizes.cumsum() - fold_sizes)[:, None]]
    is_padding = ranks < np.arange(width)
    places = np.empty(data.n_rows, np.intp)
    places[rows[~is_padding]] = np.flatnonzero(~is_padding)
    residuals = np.empty((*rows.shape, X.shape[1]))
    for block in _blocks(int(width), n_folds * X.shape[1]):
        np.subtract(X[rows[:, block]], anchors[classes[rows[:, block]]], out=residuals[:, block])
    residuals[is_padding] = 0

    occupied, starts = np.unique(cells[rows], return_index=True)
    flat = residuals.reshape(rows.size, -1)
    sums = np.zeros((n_folds * n_classes, 2, X.shape[1]))
    sums[occupied, 0] = np.add.reduceat(flat, starts)
    bounds = np.append(starts, len(flat))
    for block in _blocks(len(starts), flat.size // len(starts)):
        first, last = starts[block][0], bounds[1:][block][-1]
        sums[occupied[block], 1] = np.add.reduceat(flat[first:last] ** 2, starts[block] - first)
    totals, squares = np.moveaxis(_other_folds(sums.reshape(n_folds, n_classes, 2, -1)), 2, 0)

    held_out = np.bincount(cells, minlength=n_folds * n_classes).reshape(n_folds, -1)
    counts = (class_sizes - held_out)[..., None].astype(float)
    offsets = totals / counts.clip(1)
    if not np.isfinite(squares).all():
        raise Undefined("the values are too large to square")
    scatter = squares - counts * offsets**2
    scatter[scatter <= CANCELLATION * squares] = 0
    return Moments(rows, places, anchors, residuals, counts, offsets, scatter)
