"""How simply a target follows from the columns, with all of them scaled to [0, 1]."""

import numpy as np

from metafeatures.arrays import Integers, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.interpolation import Segments
from metafeatures.shared.kernels import kernel, map_threads
from metafeatures.shared.memo import shared
from metafeatures.shared.unit_scale import unit_scaled, unit_target, varying_target
from metafeatures.shared.univariate import TIE_TOLERANCE, dense_ranks, deviations


@shared
def target_segments(data: Dataset) -> Segments:
    """A point at a uniform place between each row and the next in the order of the target."""
    order = np.argsort(dense_ranks(varying_target(data)), kind="stable")
    return Segments(order[:-1], order[1:], data.rng().random(data.n_rows - 1))


@shared
def linear_residuals(data: Dataset) -> Vector:
    """The residuals of least squares on all the columns and an intercept."""
    target, columns = deviations(unit_target(data)), deviations(unit_scaled(data))
    residuals: Vector = target - columns @ np.linalg.lstsq(columns, target, TIE_TOLERANCE)[0]
    return residuals


def line_residuals(data: Dataset, column: int, rows: Integers) -> Vector:
    """The residuals of least squares on one column and an intercept, fitted to these rows."""
    x, y = deviations(unit_scaled(data)[rows, column]), deviations(unit_target(data)[rows])
    return y - x * (x @ y / (x @ x)) if x.any() else y


def varying_columns(data: Dataset) -> list[int]:
    """The positions of the columns that are not constant. There is at least one."""
    columns: list[int] = np.flatnonzero(unit_scaled(data).any(axis=0)).tolist()
    if not columns:
        raise Undefined("every column is constant")
    return columns


def spearman(data: Dataset, column: int, rows: Integers | None = None) -> float:
    """A column's absolute Spearman correlation with the target on these rows; 0 if constant."""
    rows = np.arange(data.n_rows) if rows is None else rows
    (first, n_first), (second, n_second) = _levels(data)[column], _levels(data)[-1]
    return _spearman(first, second, rows, np.zeros(n_first, np.int64), np.zeros(n_second, np.int64))


@shared
def _levels(data: Dataset) -> tuple[tuple[Integers, int], ...]:
    """For each column and then the target, its values numbered in order, and how many differ."""

    def positions(values: Vector) -> tuple[Integers, int]:
        ranks = dense_ranks(values)
        return ranks.astype(np.uint32), int(ranks.max()) + 1

    return tuple(map_threads(data, positions, [*data.numeric.T, varying_target(data)]))


@kernel
def _spearman(
    first: Integers, second: Integers, rows: Integers, xs: Integers, ys: Integers
) -> float:
    """`xs` and `ys` count each level's rows, and then hold twice its centred rank."""
    for row in rows:
        xs[first[row]] += 1
        ys[second[row]] += 1
    for ranks in (xs, ys):
        below = -len(rows)
        for level in range(len(ranks)):
            count = ranks[level]
            ranks[level] = below + count
            below += 2 * count
    xx = xy = yy = 0.0
    for row in rows:
        x, y = xs[first[row]] / 2, ys[second[row]] / 2
        xx, xy, yy = xx + x * x, xy + x * y, yy + y * y
    return min(abs(xy) / (xx * yy) ** 0.5, 1.0) if xy != 0 else 0.0
