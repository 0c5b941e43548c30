"""Boosted trees and forests, on columns cut into a few bins by their ranks."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.shared.held_out import N_FOLDS, row_folds
from metafeatures.shared.kernels import kernel, subroutine

N_BINS = 24
MIN_LEAF_ROWS = 3
LEAF_PENALTY = 1.0
_CLEARLY = 1 + 1e-7  # Rounding must not decide a tie, or the tree would depend on units.

Positions: TypeAlias = NDArray[np.uint32]
"""Unsigned, so that numba need not check for negative indices."""


@dataclass(frozen=True)
class BoostedTrees:
    """Gradient boosting by squared error, stopped at the round with the least held-out error.

    Trees of `depth` 1 make an additive model, and one round at a `rate` of 1 is a single tree.
    """

    depth: int = 4
    rounds: int = 16
    rate: float = 0.35
    takes_ranks = True

    def __call__(self, X: Matrix, Y: Matrix) -> Matrix:
        (bins, training), best, least = _binned(X), Y, np.inf
        n_tried = X.shape[1] if self.rounds == 1 else max(min(X.shape[1], 8), X.shape[1] // 2)
        drawn = _drawn_columns(X.shape[1], n_tried, self.rounds, self.depth)
        fitted = np.zeros((N_FOLDS, *Y.shape))
        held_out = (row_folds(len(X)), np.arange(len(X)))
        for columns in drawn:
            for rows, so_far in zip(training, fitted, strict=True):
                so_far += self.rate * _tree(bins, Y - so_far, rows, columns)
            error = np.square(Y - fitted[held_out]).sum()
            if error < least * (1 - 1e-9):
                best, least = fitted[held_out], error
            elif error > least * 1.02:
                break
        return best


@dataclass(frozen=True)
class Forest:
    """The mean of deep trees, each of which may split on a third of the columns at each level."""

    n_trees: int = 8
    depth: int = 8
    takes_ranks = True

    def __call__(self, X: Matrix, Y: Matrix) -> Matrix:
        (bins, training), sums = _binned(X), np.zeros((N_FOLDS, *Y.shape))
        drawn = _drawn_columns(X.shape[1], -(-X.shape[1] // 3), self.n_trees, self.depth)
        for number, columns in enumerate(drawn):
            for rows, total in zip(training, sums, strict=True):
                total += _tree(bins, Y, rows[(np.arange(len(rows)) + number) % 4 > 0], columns)
        return sums[row_folds(len(X)), np.arange(len(X))] / self.n_trees


def _binned(X: Matrix) -> tuple[NDArray[np.uint8], list[Positions]]:
    """Each column's bins as a row, and each fold's training rows."""
    bins = np.ascontiguousarray(X.T * (N_BINS / len(X)), np.uint8)
    folds = row_folds(len(X))
    return bins, [np.flatnonzero(folds != fold).astype(np.uint32) for fold in range(N_FOLDS)]


@lru_cache(maxsize=16)
def _drawn_columns(n_columns: int, n_tried: int, n_trees: int, depth: int) -> Integers:
    """The columns that each level of each tree may split on."""
    lots = np.random.RandomState(0).random_sample((n_trees, depth, n_columns))
    return np.ascontiguousarray(lots.argsort()[..., :n_tried])


@kernel
def _tree(bins: NDArray[np.uint8], Y: Matrix, rows: Positions, columns: Integers) -> Matrix:
    """Grow a tree on these rows, a level at a time, and predict every row."""
    n_rows, n_targets = Y.shape
    nodes, n_nodes = np.zeros(n_rows, np.uint32), 1
    cells = np.empty(len(rows), np.uint32)
    for level in range(len(columns)):
        gains = np.full(n_nodes, 1e-9)
        split_columns, split_bins = np.zeros(n_nodes, np.uint32), np.full(n_nodes, N_BINS)
        counts, sums = np.empty(n_nodes * N_BINS), np.empty((n_targets, n_nodes * N_BINS))
        for column in columns[level]:
            counts.fill(0.0)
            sums.fill(0.0)
            for i in range(len(rows)):
                cells[i] = nodes[rows[i]] * N_BINS + bins[column, rows[i]]
                counts[cells[i]] += 1.0
                sums[0, cells[i]] += Y[rows[i], 0]
            for target in range(1, n_targets):
                for i in range(len(rows)):
                    sums[target, cells[i]] += Y[rows[i], target]
            for node in range(n_nodes):
                gain, last_bin = _best_cut(counts, sums, node * N_BINS)
                if gain > gains[node] * _CLEARLY:
                    gains[node], split_columns[node], split_bins[node] = gain, column, last_bin
        children, n_children = np.empty(n_nodes, np.uint32), 0
        for node in range(n_nodes):
            children[node] = n_children
            n_children += 1 + (split_bins[node] < N_BINS)
        for row in range(n_rows):
            old = nodes[row]
            nodes[row] = children[old] + (bins[split_columns[old], row] > split_bins[old])
        n_nodes = n_children

    sizes, totals = np.full(n_nodes, LEAF_PENALTY), np.zeros((n_nodes, n_targets))
    for row in rows:
        sizes[nodes[row]] += 1.0
        for target in range(n_targets):
            totals[nodes[row], target] += Y[row, target]
    predictions = np.empty((n_rows, n_targets))
    for row in range(n_rows):
        for target in range(n_targets):
            predictions[row, target] = totals[nodes[row], target] / sizes[nodes[row]]
    return predictions


@subroutine
def _best_cut(counts: Vector, sums: Matrix, first: int) -> tuple[float, int]:
    """The fall in squared error of a node's best cut, and the last bin below it."""
    last, count = first + N_BINS - 1, 0.0
    for cell in range(first, last + 1):
        count += counts[cell]
    best, last_bin, below = 0.0, 0, 0.0
    if count < 2 * MIN_LEAF_ROWS:
        return best, last_bin
    for target in range(len(sums)):
        running = 0.0
        for cell in range(first, last + 1):
            running += sums[target, cell]
            sums[target, cell] = running
    for cell in range(first, last):
        below += counts[cell]
        squares, scale = 0.0, count * below * (count - below)
        for target in range(len(sums)):
            squares += (sums[target, cell] * count - sums[target, last] * below) ** 2
        if squares > best * scale * _CLEARLY and min(below, count - below) >= MIN_LEAF_ROWS:
            best, last_bin = squares / scale, cell - first
    return best, last_bin
