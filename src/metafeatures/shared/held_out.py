"""Fit a model on a bounded sample of a table, and give its error on rows that it did not see."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.numerics import column_aucs, commonest_indicators, midranks
from metafeatures.shared.memo import shared

MIN_ROWS, MAX_ROWS = 20, 2500
MAX_COLUMNS, MAX_LEVELS, MAX_CLASSES = 100, 15, 6
N_FOLDS = 3
ERROR_FLOOR = 0.02


class StandardSample(NamedTuple):
    """What a model of `held_out_error` learns from. Both matrices are centred."""

    X: Matrix
    """Standardised numbers, then indicators of missing cells and of the commonest levels."""
    Y: Matrix
    """The standardised target, or indicators of the commonest classes: just one, of two."""


@shared
def standard_sample(data: Dataset, n_rows: int | None = None) -> StandardSample:
    """At most `n_rows` rows and 100 columns of the table, free of its units and origins.

    By default it has 25 times the square root of the table's rows, and at most 2,500.
    """
    usual = min(MAX_ROWS, round(25 * data.n_rows**0.5))
    sample = data.sample_of(usual if n_rows is None else n_rows, MAX_COLUMNS)
    if sample.n_rows < MIN_ROWS:
        raise Undefined(f"held-out errors need {MIN_ROWS} different rows")
    if np.ptp(sample.target) == 0:
        raise Undefined("the target is constant")
    missing = np.isnan(sample.table.numbers)
    numbers = _standardised(sample.table.numbers[:, ~missing.all(axis=0)])
    levels = (commonest_indicators(codes + 1, MAX_LEVELS) for codes in sample.table.codes.T)
    flags = np.hstack([missing[:, missing.any(axis=0)], *levels])
    variances = flags.var(axis=0).round(12)
    widest = np.argsort(-variances, kind="stable")[: 2 * MAX_COLUMNS - numbers.shape[1]]
    flags = flags[:, np.sort(widest[variances[widest] > 0])]
    X = np.hstack([numbers, flags - flags.mean(axis=0)])
    if X.shape[1] == 0:
        raise Undefined("no column varies")
    if data.task == "regression":
        return StandardSample(X, _standardised(sample.target[:, None]))
    classes = commonest_indicators(sample.target, MAX_CLASSES)
    return StandardSample(X, classes - classes.mean(axis=0))


@shared
def held_out_predictions(
    data: Dataset,
    model: Any,
    *,
    columns: Callable[[Matrix], Matrix] | None = None,
    n_rows: int | None = None,
) -> Matrix:
    """For each row of `standard_sample`, the model's prediction of `Y` made without that row.

    The arguments are those of `held_out_error`.
    """
    X, Y = standard_sample(data, n_rows)
    if getattr(model, "takes_ranks", False):
        X = _ranks(data, n_rows) if columns is None else midranks(columns(X))
    elif columns is not None:
        X = columns(X)
    return _cross_validated(model, X, Y, data.seed) if hasattr(model, "fit") else model(X, Y)


def held_out_error(
    data: Dataset,
    model: Any,
    *,
    columns: Callable[[Matrix], Matrix] | None = None,
    n_rows: int | None = None,
) -> float:
    """A model's error on held-out rows of a sample: 0 is perfect, and 1 is no better than guessing.

    For a quantity it is the RMSE in standard deviations, and for classes it is 2 (1 - AUC).

    Parameters
    ----------
    model
        One of the toolkit's quick models, such as `Ridge()` or `BoostedTrees(depth=1)`, whose
        results all measures share. Or any scikit-learn regressor, which is seeded and
        cross-validated. It serves for classes too, as it is fitted to their indicators.
    columns
        A function that changes the matrix of standardised columns before the model sees it.
    n_rows
        The most rows to use, in place of `standard_sample`'s default.

    >>> from sklearn.linear_model import LinearRegression
    >>> line = Dataset([[x] for x in range(30)], [x / 2 for x in range(30)])
    >>> round(held_out_error(line, LinearRegression()), 6)
    0.0
    """
    Y = standard_sample(data, n_rows).Y
    predicted = held_out_predictions(data, model, columns=columns, n_rows=n_rows)
    if data.task == "regression":
        return float(np.sqrt(np.square(Y - predicted).mean()))
    # Rounded, so that predictions which are equal but for their last bits tie in any units.
    return float(2 * (1 - column_aucs(Y > 0, predicted.round(7)).mean()))


def error_ratio(error: float, other: float) -> float:
    """The logarithm of `error / other`. Each has 0.02 added, so that near-perfect fits are equal.

    >>> error_ratio(0.3, 0.3), error_ratio(0.0, 0.0)
    (0.0, 0.0)
    """
    return float(np.log((error + ERROR_FLOOR) / (other + ERROR_FLOOR)))


def row_folds(n_rows: int) -> Integers:
    """Each row's fold. The canonical order has already mixed the rows."""
    return np.arange(n_rows) % N_FOLDS


@shared
def _ranks(data: Dataset, n_rows: int | None) -> Matrix:
    return midranks(standard_sample(data, n_rows).X)


def _cross_validated(estimator: Any, X: Matrix, Y: Matrix, seed: int) -> Matrix:
    from sklearn.base import clone
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    from metafeatures.seeding import seeded

    model, folds = seeded(clone(estimator), seed), PredefinedSplit(row_folds(len(X)))
    X, Y = X.round(6), Y.round(6)  # The last bits depend on units, and can break a tree's ties.
    return np.column_stack([cross_val_predict(model, X, y, cv=folds) for y in Y.T])


def _standardised(numbers: Matrix) -> Matrix:
    """The columns that vary, with the mean in place of a missing cell."""
    low, high = np.fmin.reduce(numbers, axis=0), np.fmax.reduce(numbers, axis=0)
    varies = high > low
    unit = (numbers[:, varies] - low[varies]) / (high - low)[varies]
    centred = np.nan_to_num(unit - np.nanmean(unit, axis=0))
    return np.asarray(centred / centred.std(axis=0))
