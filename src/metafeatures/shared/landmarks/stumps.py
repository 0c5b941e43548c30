"""Trees of one split, and the ranking of columns by each fold's whole tree."""

import numpy as np

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.landmarks.folds import Folds
from metafeatures.shared.landmarks.scores import Predictions
from metafeatures.shared.memo import shared
from metafeatures.shared.trees.columns import SplitColumns, split_columns
from metafeatures.shared.trees.growing import COLUMN, HIGH, LABEL, LOW, grow
from metafeatures.shared.trees.splits import LEAF
from metafeatures.shared.univariate import MIDPOINT_TOLERANCE


def column_rankings(folds: Folds, stable_ties: bool) -> Integers:
    """For each fold, the columns from least to most important in a tree of its training rows.

    With `stable_ties`, equally important columns keep their order. Otherwise they fall as NumPy's
    default sort leaves them, as in pymfe, which differs between processors.
    """
    importances = _importances(folds.data, folds.n_folds, folds.shuffled)
    if not folds.data.keep_order:
        importances = importances.round(9)  # So that ties hold in any units of the target.
    return np.argsort(importances, axis=1, kind="stable" if stable_ties else None)


def stump(folds: Folds, columns: Integers | None = None) -> Predictions:
    """The best single split: on any column, or in each fold on its entry of `columns`."""
    data, of_row = folds.data, folds.of_row
    choices = [None] * folds.n_folds if columns is None else columns.tolist()
    layouts = {choice: split_columns(data, choice) for choice in set(choices)}

    def fit(fold: int) -> tuple[int, float, bool, int, int]:
        layout = layouts[choices[fold]]
        nodes = grow(data, layout, of_row != fold, max_depth=1).nodes.T.tolist()
        root = nodes[0]
        if root[COLUMN] == LEAF:
            return 0, np.inf, False, root[LABEL], root[LABEL]
        rounded, threshold = _threshold(layout, root[COLUMN], root[LOW], root[HIGH])
        column = choices[fold] or root[COLUMN]
        return column, threshold, rounded, nodes[1][LABEL], nodes[2][LABEL]

    used, thresholds, rounded, *labels = map(np.array, zip(*folds.map(fit), strict=True))

    def goes_right(rows: Integers, fold: Integers | int) -> Mask:
        values = data.numeric[rows, used[fold]]
        with np.errstate(over="ignore"):
            seen = np.where(rounded[fold], values.astype(np.float32), values)
        sides: Mask = seen > thresholds[fold]
        return sides

    sides = goes_right(np.arange(data.n_rows), of_row)

    def leaf_means(amounts: Vector) -> Vector:
        means = np.empty((folds.n_folds, 2))
        for fold in range(folds.n_folds):
            rows = np.flatnonzero(of_row != fold)
            leaves = goes_right(rows, fold)
            sizes = np.bincount(leaves, minlength=2).clip(1)
            means[fold] = np.bincount(leaves, amounts[rows], 2) / sizes
        return means[of_row, sides.astype(np.intp)]

    if data.task == "regression":
        return Predictions(data.target[0] + leaf_means(data.target - data.target[0]))
    predicted = np.where(sides, labels[1][of_row], labels[0][of_row])
    return Predictions(predicted, lambda k: leaf_means(data.target == k))


def _threshold(layout: SplitColumns, column: int, low: int, high: int) -> tuple[bool, float]:
    """Whether the column is read in single precision, and the midpoint of two rows' values."""
    if layout.slots[column] < 0:
        return False, 0.5
    rounded = bool(layout.rounded[column])
    below, above = layout.values[column, low], layout.values[column, high]
    if rounded:
        below, above = np.float32(below), np.float32(above)
    middle = float(below) / 2 + float(above) / 2
    if not rounded:  # A value half way goes left, however it rounds.
        middle += MIDPOINT_TOLERANCE * (float(above) - middle)
    return rounded, middle if middle < float(above) else float(below)


@shared
def _importances(data: Dataset, n_folds: int, shuffled: bool) -> Matrix:
    folds = Folds(data, n_folds, shuffled)
    columns, of_row = split_columns(data), folds.of_row
    return np.array(folds.map(lambda fold: grow(data, columns, of_row != fold).importances))
