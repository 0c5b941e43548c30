"""Grow one tree, by Gini impurity or by squared error.

A node is a range of positions, the same in every sorted list. Splitting it partitions each list
into a second buffer, so nothing is sorted twice. A tally is a count for each class, or one sum of
targets. Targets are whole numbers, so sums are exact in any order.
Indices are cast to unsigned in the inner loops, which spares numba's test for negative ones.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy import uint64

from metafeatures.arrays import Integers, Mask, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.kernels import kernel, subroutine
from metafeatures.shared.memo import shared
from metafeatures.shared.trees.columns import ROW_MASK, SplitColumns
from metafeatures.shared.trees.splits import (
    LANE_BITS,
    LEAF,
    MAX_LANES,
    Criterion,
    Node,
    best_split,
    clear_marks,
    draw_columns,
    tally_marks,
)
from metafeatures.shared.univariate import TIE_TOLERANCE, dense_ranks

UNLIMITED = 2**31
# The rows of the table of nodes. LOW and HIGH are the data rows on either side of the split.
COLUMN, DEPTH, SIZE, LABEL, RIGHT_CHILD, LOW, HIGH = range(7)
# What is kept of a right child while its sibling grows.
PARENT, PARENT_START, END, CHILD_DEPTH, N_KNOWN, LEVEL = range(6)


class Grown(NamedTuple):
    nodes: Integers
    """A column for each node, depth first, and the rows `COLUMN`, `DEPTH` and so on."""
    gains: Vector
    """For each column, the impurity that its splits remove."""

    @property
    def importances(self) -> Vector:
        total = self.gains.sum()
        return self.gains / total if total > 0 else self.gains


class _Workspace(NamedTuple):
    lists: Integers
    """Two buffers of sorted lists. A node's depth says which of them holds its rows."""
    rows: Integers
    """The plain row numbers, and spare room to partition them in."""
    goes_left: Integers
    tallies: Integers
    marked: Integers
    """Levels of `Node.marked`. A larger child takes its sibling's rows off its parent's level; a
    smaller one starts afresh, on the next level if the parent's is still needed."""
    orders: Integers
    waiting: Integers
    """The right children that are still to be grown."""
    impurities: Vector


def grow(data: Dataset, columns: SplitColumns, training: Mask, max_depth: int = UNLIMITED) -> Grown:
    """The tree of the rows in `training`."""
    n_columns, n_lists, n_rows = len(columns.slots), len(columns.lists), data.n_rows
    nodes = np.empty((min(2 * n_rows, 2 ** min(max_depth + 1, 32)), 7), np.int64)
    gains, width = np.zeros(n_columns), max(len(data.classes), 1)
    n_levels = min(n_rows.bit_length(), max_depth + 1)
    work = _Workspace(
        lists=np.empty((min(2, max_depth), n_lists, n_rows + 1), np.int64),
        rows=np.empty((2, n_rows + 1), np.int64),
        goes_left=np.empty(n_rows, np.int8),
        tallies=np.empty((3, width), np.int64),
        marked=np.empty((n_levels, width + 1, n_columns - n_lists), np.int64),
        orders=np.empty((2, n_columns), np.int64),
        waiting=np.empty((min(n_rows, max_depth) + 1, 6), np.int64),
        impurities=np.empty(len(nodes)),
    )
    settings = _first_state(data.seed), max_depth
    n_nodes = _grow(columns, _criterion(data), training, settings, work, nodes, gains)
    return Grown(nodes[:n_nodes].T, gains)


@shared
def _criterion(data: Dataset) -> Criterion:
    targets = _whole_targets(data)
    if data.task == "regression":  # Equal merits must stay equal in any units of the target.
        return Criterion(targets, 0, targets, 1 + TIE_TOLERANCE * (not data.keep_order))
    return Criterion(targets, len(data.classes), 1 << LANE_BITS * (targets % MAX_LANES), 1.0)


def _whole_targets(data: Dataset) -> Integers:
    """Class codes, or the quantity on the finest grid whose sums fit 64 bits."""
    if data.task == "classification":
        return data.target.astype(np.int64)
    shifted = data.target - data.target.min()
    if not data.keep_order:
        ranks = dense_ranks(shifted)
        shifted = (np.bincount(ranks, shifted) / np.bincount(ranks))[ranks]
    exponent = 62 - data.n_rows.bit_length() - np.frexp(shifted.max())[1]
    whole: Integers = np.ldexp(shifted, exponent).astype(np.int64)
    return whole


@functools.lru_cache(maxsize=16)
def _first_state(seed: int) -> int:
    return int(np.random.RandomState(seed).randint(2**31 - 1)) or 1


@kernel
def _grow(
    columns: SplitColumns,
    criterion: Criterion,
    training: Mask,
    settings: tuple[int, int],
    work: _Workspace,
    nodes: Integers,
    gains: Vector,
) -> int:
    """Fill in `nodes` and `gains`, depth first, and count the nodes."""
    state, max_depth = settings
    n_training = _select_rows(columns.lists, training, work)
    rows, order, waiting = work.rows[0], work.orders[0], work.waiting
    total, left, present = work.tallies[0], work.tallies[1], work.tallies[2]
    for column in range(len(order)):
        order[column] = column

    start = depth = n_known = n_waiting = n_nodes = 0
    end, level = n_training, 0
    parent_start = parent_end = -1
    while True:
        index, size = n_nodes, end - start
        n_nodes += 1
        n_present, origin, label, impurity = _describe(rows[start:end], criterion, total, present)
        work.impurities[index] = size * impurity
        nodes[index, DEPTH], nodes[index, SIZE], nodes[index, LABEL] = depth, size, label

        column, low, high, n_constant = LEAF, 0, 0, n_known
        if impurity > 0 and depth < max_depth:
            lists, marked = work.lists[depth & 1], work.marked[level]
            node = Node(lists, start, end, marked, total, present[:n_present], origin)
            if marked.shape[1]:
                first, stop, sign = start, end, 1
                if 0 < parent_end - parent_start < 2 * size:
                    first, stop = (end, parent_end) if end < parent_end else (parent_start, start)
                    sign = -1
                else:
                    clear_marks(marked, node.present)
                tally_marks(columns, criterion, rows[first:stop], sign, marked)
            state, n_constant = draw_columns(columns, node, work.orders, n_known, state)
            column, low, high = best_split(columns, criterion, node, order[n_constant:], left)
        nodes[index, COLUMN], nodes[index, LOW], nodes[index, HIGH] = column, low, high

        if column != LEAF:
            bound = columns.values[column, low] if columns.slots[column] >= 0 else 0.0
            n_left = _split_rows(rows[start:end], columns.values[column], bound, work)
            depth += 1
            for place in range(n_constant, len(order) if depth < max_depth and size > 2 else 0):
                slot = columns.slots[order[place]]
                if slot >= 0:
                    old, new = work.lists[~depth & 1, slot], work.lists[depth & 1, slot]
                    _partition(old[start:end], work.goes_left, n_left, new[start:end])
            child = waiting[n_waiting]
            child[PARENT], child[PARENT_START], child[END] = index, start, end
            child[CHILD_DEPTH], child[N_KNOWN], child[LEVEL] = depth, n_constant, level
            n_waiting += 1
            level += 2 * n_left < size
            parent_start, parent_end, end, n_known = start, end, start + n_left, n_constant
        elif n_waiting:
            n_waiting -= 1
            child = waiting[n_waiting]
            nodes[child[PARENT], RIGHT_CHILD] = n_nodes
            start, end, depth, n_known = end, child[END], child[CHILD_DEPTH], child[N_KNOWN]
            parent_start, parent_end, level = child[PARENT_START], end, child[LEVEL]
        else:
            break

    impurities = work.impurities
    for index in range(n_nodes):
        column = nodes[index, COLUMN]
        if column != LEAF:
            right = nodes[index, RIGHT_CHILD]
            gains[column] += impurities[index] - impurities[index + 1] - impurities[right]
    for column in range(len(gains)):
        gains[column] /= n_training
    return n_nodes


@subroutine
def _select_rows(all_lists: Integers, training: Mask, work: _Workspace) -> int:
    """Copy the training rows' entries to the workspace, and count them."""
    for slot in range(len(all_lists)):
        n_kept = 0
        for position in range(len(training)):
            work.lists[0, slot, uint64(n_kept)] = entry = all_lists[slot, position]
            n_kept += training[entry & ROW_MASK]
    n_kept = 0
    for row in range(len(training)):
        work.rows[0, uint64(n_kept)] = row
        n_kept += training[row]
    return n_kept


@subroutine
def _describe(
    rows: Integers, criterion: Criterion, total: Integers, present: Integers
) -> tuple[int, int, int, float]:
    """Tally a node. Return how many classes it holds, its origin, its label and its impurity."""
    targets, n_classes = criterion.targets, criterion.n_classes
    size, origin = len(rows), 0 if n_classes else targets[rows[0]]
    for k in range(len(total)):
        total[k] = 0
    squares, sums = 0.0, 0
    if n_classes == 0:
        for row in rows:
            amount = targets[uint64(row)] - origin
            sums, squares = sums + amount, squares + float(amount) * amount
        total[0], present[0] = sums, 0
        return 1, origin, 0, squares / size - (sums / size) * (sums / size)
    if n_classes == 2:
        for row in rows:
            sums += targets[uint64(row)]
        total[0], total[1] = size - sums, sums
    else:
        for row in rows:
            total[uint64(targets[uint64(row)])] += 1
    n_present = label = 0
    for k in range(n_classes):
        present[n_present] = k
        n_present += total[k] > 0
        squares += total[k] * total[k]
        if total[k] > total[label]:
            label = k
    return n_present, origin, label, 1 - squares / (size * size)


@subroutine
def _split_rows(rows: Integers, values: Vector, bound: float, work: _Workspace) -> int:
    """Mark the rows that go left, move them to the front, and count them."""
    spare, n_left = work.rows[1], 0
    for position in range(len(rows)):
        row = rows[position]
        work.goes_left[uint64(row)] = side = values[uint64(row)] <= bound
        rows[uint64(n_left)] = spare[uint64(position - n_left)] = row
        n_left += side
    for position in range(len(rows) - n_left):
        rows[uint64(n_left + position)] = spare[position]
    return n_left


@subroutine
def _partition(entries: Integers, goes_left: Integers, n_left: int, out: Integers) -> None:
    """Write the left child's entries and then the right child's, each in order, with no branch."""
    left = 0
    for position in range(len(entries)):
        entry = entries[position]
        side, right = goes_left[entry & ROW_MASK], n_left + position - left
        out[uint64(right ^ ((left ^ right) & -side))] = entry
        left += side
