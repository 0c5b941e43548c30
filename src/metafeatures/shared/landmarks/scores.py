"""Score held-out predictions, fold by fold."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Matrix, Vector
from metafeatures.errors import Undefined, unknown_name
from metafeatures.shared.landmarks.folds import Folds

SCORES = ("accuracy", "balanced-accuracy", "f1", "kappa", "auc")


class Predictions(NamedTuple):
    """What a learner says of each row, when fitted without that row's fold."""

    values: NDArray[Any]
    """Class codes or quantities."""
    support: Callable[[int], Vector] | None = None
    """For a class, numbers that rise with each row's chance of it. By default, 1 if predicted."""


def fold_scores(folds: Folds, predictions: Predictions, score: str = "accuracy") -> Vector:
    """The score in each fold.

    `f1` is weighted by class size. `auc` is the mean over the fold's classes of one against the
    rest. A regression is always scored by (B - E) / (B + E), where E is the squared error and B
    is that of the training mean. This is R2 / (2 - R2), which cannot fall below -1.
    """
    if score not in SCORES:
        raise unknown_name("score", score, SCORES)
    if folds.data.task == "regression":
        return _bounded_r2(folds, predictions.values)
    of_row, target, n_classes = folds.of_row, folds.data.target, len(folds.data.classes)
    correct, sizes = predictions.values == target, np.bincount(of_row)
    accuracy: Vector = np.bincount(of_row, correct) / sizes
    if score == "accuracy":
        return accuracy
    if score == "auc":
        return _auc(folds, predictions)

    def by_class(classes: NDArray[Any], weights: NDArray[Any] | None = None) -> Matrix:
        counts = np.bincount(of_row * n_classes + classes, weights, folds.n_folds * n_classes)
        return counts.reshape(-1, n_classes).astype(float)

    actual, guessed, hits = (
        by_class(target),
        by_class(predictions.values),
        by_class(target, correct),
    )
    scores: Vector
    if score == "balanced-accuracy":
        scores = (hits / actual.clip(1)).sum(axis=1) / (actual > 0).sum(axis=1)
    elif score == "f1":
        scores = (actual * 2 * hits / (actual + guessed).clip(1)).sum(axis=1) / sizes
    else:
        chance = (actual * guessed).sum(axis=1) / sizes**2
        scores = _ratio(accuracy - chance, 1 - chance, "each fold holds and predicts one class")
    return scores.clip(-1, 1)


def _auc(folds: Folds, predictions: Predictions) -> Vector:
    target = folds.data.target
    areas, n_areas = np.zeros(folds.n_folds), np.zeros(folds.n_folds)
    held_out = [np.flatnonzero(folds.of_row == fold) for fold in range(folds.n_folds)]
    for k in range(len(folds.data.classes)):
        support = predictions.support(k) if predictions.support else predictions.values == k
        for fold, rows in enumerate(held_out):
            own, rest = support[rows[target[rows] == k]], np.sort(support[rows[target[rows] != k]])
            if len(own) and len(rest):
                wins = rest.searchsorted(own, "left") + rest.searchsorted(own, "right")
                areas[fold] += wins.mean() / (2 * len(rest))
                n_areas[fold] += 1
    return _ratio(areas, n_areas, "no fold holds two classes")


def _bounded_r2(folds: Folds, predicted: Vector) -> Vector:
    of_row, target = folds.of_row, folds.data.target
    spread = np.ptp(target)
    if spread == 0:
        raise Undefined("the target is constant")
    shifted = (target - target[0]) / spread
    sums, sizes = np.bincount(of_row, shifted), np.bincount(of_row)
    training_means = (sums.sum() - sums) / (len(target) - sizes)
    baseline = np.bincount(of_row, (shifted - training_means[of_row]) ** 2)
    error = np.bincount(of_row, ((target - predicted) / spread) ** 2)
    return _ratio(baseline - error, baseline + error, "the training mean makes no error")


def _ratio(above: NDArray[Any], below: NDArray[Any], reason: str) -> Vector:
    if not below.any():
        raise Undefined(reason)
    ratio: Vector = above / np.where(below > 0, below, np.nan)
    return ratio
