"""What the levels of each raw categorical column say about the target.

Measures of information read a regression target in deciles. Measures of variance read classes as
0/1 indicators, and add up their sums of squares.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.classes import class_shares
from metafeatures.shared.kernels import kernel
from metafeatures.shared.levels import column_levels
from metafeatures.shared.memo import shared
from metafeatures.shared.unit_scale import varying_target
from metafeatures.shared.univariate import dense_ranks, deviations, ratio

TARGET_BINS = 10


class Cells(NamedTuple):
    """The cells of the level-by-class tables that hold any rows."""

    column: Integers
    level: Integers
    label: Integers
    rows: Integers
    lift: Vector
    """The rows in the cell, over those that independence would put there."""
    class_counts: Integers

    @property
    def information(self) -> Vector:
        """Each column's mutual information with the target, in bits."""
        bits = np.bincount(self.column, self.rows * np.log2(self.lift))
        return np.asarray(bits / self.class_counts.sum())

    def chance_information(self, level_counts: Integers) -> Vector:
        """What a level of each count adds to `information`, on average over all shuffles."""
        counts, of_level = np.unique(level_counts, return_inverse=True)
        sizes, n_classes = np.unique(self.class_counts, return_counts=True)
        per_cell = np.empty((len(counts), len(sizes)))
        _chance_information(counts, sizes, int(self.class_counts.sum()), per_cell)
        return np.asarray(per_cell @ n_classes)[of_level]


class LevelSquares(NamedTuple):
    """For each level, of the centred target, in units of its total sum of squares."""

    sum_of_squares: Vector
    square_of_sum: Vector


@shared
def level_cells(data: Dataset) -> Cells:
    """The contingency table of each raw categorical column and the target, as its nonzero cells.

    A regression target is cut into deciles.
    """
    levels, labels = column_levels(data), _labels(data)
    class_counts = np.bincount(labels)
    n_classes = len(class_counts)
    tables = [
        np.unique((start + codes.astype(np.intp)) * n_classes + labels, return_counts=True)
        for start, codes in zip(levels.starts, column_levels(data).codes, strict=True)
    ]
    keys, rows = map(np.concatenate, zip(*tables, strict=True))
    level, label = np.divmod(keys, n_classes)
    lift = rows * data.n_rows / (levels.counts[level] * class_counts[label])
    return Cells(levels.column[level], level, label, rows, lift, class_counts)


@shared
def level_squares(data: Dataset) -> LevelSquares:
    """The target's sums of squares by level of `column_levels`, for an analysis of variance."""
    if data.task == "regression":
        target = _unit_deviations(varying_target(data))
        return LevelSquares(_level_sums(data, target**2), _level_sums(data, target) ** 2)
    cells, counts, shares = level_cells(data), column_levels(data).counts, class_shares(data)
    purity = shares @ shares
    total = data.n_rows * (1 - purity)
    shift = counts * purity - 2 * np.bincount(cells.level, cells.rows * shares[cells.label])
    squared_counts = np.bincount(cells.level, cells.rows**2)
    return LevelSquares((counts + shift) / total, (squared_counts + counts * shift) / total)


def level_correlations(data: Dataset, scores: Integers) -> Vector:
    """Each categorical column's absolute Spearman correlation with the target, by level scores.

    `scores` holds a whole number from 0 for each level of `column_levels`.
    """
    levels = column_levels(data)
    ties = np.unique(levels.column * (scores.max() + 1) + scores, return_inverse=True)[1]
    ranks = _centred_ranks(np.bincount(ties, levels.counts), data.n_rows)[ties]
    if data.task == "regression":
        explained = levels.total(ranks * _target_rank_sums(data)) ** 2
    else:
        cells, shares = level_cells(data), class_shares(data)
        products = np.bincount(
            cells.column * len(shares) + cells.label, cells.rows * ranks[cells.level]
        )
        squares = (products.reshape(-1, len(shares)) ** 2).sum(axis=1)
        explained = squares / (data.n_rows * (1 - shares @ shares))
    return np.sqrt(np.minimum(ratio(explained, levels.total(levels.counts * ranks**2)), 1))


def _labels(data: Dataset) -> Integers:
    """The classes, or a regression target's deciles. Equal values share a decile."""
    if data.task == "classification":
        varying_target(data)
        return data.target
    positions = _value_positions(data)
    counts = np.bincount(positions)
    if len(counts) <= TARGET_BINS:
        return positions
    deciles = np.floor((counts.cumsum() - counts / 2) * TARGET_BINS / data.n_rows)
    return np.asarray(np.unique(deciles, return_inverse=True)[1][positions])


@shared
def _value_positions(data: Dataset) -> Integers:
    return dense_ranks(varying_target(data))


@shared
def _target_rank_sums(data: Dataset) -> Vector:
    positions = _value_positions(data)
    ranks = _centred_ranks(np.bincount(positions), data.n_rows)[positions]
    return _level_sums(data, _unit_deviations(ranks))


def _centred_ranks(run_lengths: NDArray[Any], n_rows: int) -> Vector:
    """The mean rank of each run of ties, less the mean of all. Ranks restart every `n_rows`."""
    return np.asarray((run_lengths.cumsum() - run_lengths / 2) % n_rows - n_rows / 2)


def _unit_deviations(values: Vector) -> Vector:
    scaled = deviations(values) / np.ptp(values)
    return np.asarray(scaled / np.linalg.norm(scaled))


def _level_sums(data: Dataset, values: Vector) -> Vector:
    return np.concatenate(
        [np.bincount(codes, values) for codes in column_levels(data).codes], dtype=float
    )


@kernel
def _chance_information(counts: Integers, sizes: Integers, n: int, found: Matrix) -> None:
    """A cell's rows are hypergeometric. Far from their mean, the terms are too small to matter."""
    for i in range(len(counts)):
        for j in range(len(sizes)):
            a, b = counts[i], sizes[j]
            mean = a * b / n
            reach = 10 + 10 * math.sqrt(mean * (1 - a / n) * (1 - b / n))
            weight, weights, bits = 1.0, 0.0, 0.0
            for k in range(max(0, a + b - n, int(mean - reach)), min(a, b, int(mean + reach)) + 1):
                weights += weight
                if k > 0:
                    bits += weight * k / n * math.log2(k / mean)
                weight *= (a - k) * (b - k) / ((k + 1) * (n - a - b + k + 1))
            found[i, j] = bits / weights
