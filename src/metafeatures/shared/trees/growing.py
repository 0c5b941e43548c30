"""Grow one tree, by Gini impurity or by squared error.

A node is a range of positions, the same in every sorted list. Splitting it partitions each list
in place, so nothing is sorted twice. Targets are whole numbers, so sums are exact in any order.
Indices are cast to unsigned in the inner loops, which spares numba's test for negative ones.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy import uint64

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.shared.kernels import kernel, subroutine
from metafeatures.shared.memo import shared
from metafeatures.shared.trees.columns import ROW_MASK, SplitColumns
from metafeatures.shared.trees.splits import (
    LEAF,
    best_split,
    clear_marks,
    draw_columns,
    tally_marks,
)
from metafeatures.shared.univariate import TIE_TOLERANCE, dense_ranks

UNLIMITED = 2**31
# The rows of the table of nodes. LOW and HIGH are the data rows on either side of the split.
COLUMN, DEPTH, SIZE, LABEL, RIGHT_CHILD, LOW, HIGH = range(7)


class Grown(NamedTuple):
    nodes: Integers
    """A column for each node, depth first, and the rows `COLUMN`, `DEPTH` and so on."""
    gains: Vector
    """For each column, the impurity that its splits remove."""

    @property
    def importances(self) -> Vector:
        total = self.gains.sum()
        return self.gains / total if total > 0 else self.gains


def grow(data: Dataset, columns: SplitColumns, training: Mask, max_depth: int = UNLIMITED) -> Grown:
    """The tree of the rows in `training`."""
    n_columns, n_lists, n_rows = len(columns.slots), len(columns.lists), data.n_rows
    nodes = np.empty((min(2 * n_rows, 2 ** min(max_depth + 1, 32)), 7), np.int64)
    gains, width = np.zeros(n_columns), max(len(data.classes), 1)
    n_nodes = _grow(
        *columns,
        _whole_targets(data),
        len(data.classes),
        training,
        _first_state(data.seed),
        max_depth,
        1 + TIE_TOLERANCE * (data.task == "regression" and not data.keep_order),
        np.empty((n_lists + 2, n_rows + 1), np.int64),
        nodes,
        np.empty(len(nodes)),
        gains,
        np.empty((3, width), np.int64),
        np.empty(
            (min(n_rows.bit_length(), max_depth + 1), width + 1, n_columns - n_lists), np.int64
        ),
        np.empty((2, n_columns), np.int64),
        np.empty(n_rows, np.int8),
        np.empty((min(n_rows, max_depth) + 1, 6), np.int64),
    )
    return Grown(nodes[:n_nodes].T, gains)


@shared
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
    values: Matrix,
    slots: Integers,
    rounded: Mask,
    all_lists: Integers,
    mark_starts: Integers,
    marks: Integers,
    targets: Integers,
    n_classes: int,
    training: Mask,
    state: int,
    max_depth: int,
    lead: float,
    lists: Integers,
    nodes: Integers,
    impurities: Vector,
    gains: Vector,
    tallies: Integers,
    all_marked: Integers,
    orders: Integers,
    goes_left: Integers,
    waiting: Integers,
) -> int:
    """Fill in `nodes` and `gains`, and count the nodes. No classes means regression.

    The other arrays after `max_depth` are working space. `lists` has two more rows than
    `all_lists`: the plain row numbers, and spare room. A tally is a count for each class, or one
    sum of targets. `waiting` holds the right children that are still to be grown.

    Each level of `all_marked` holds a tally and then a size for each 0/1 column. A larger child
    takes its sibling's rows off its parent's level; a smaller one starts afresh, on the next level
    if the parent's is still needed.
    """
    n_columns, n_rows = values.shape
    plain = len(all_lists)
    n_binary = n_columns - plain
    n_training = 0
    for slot in range(plain + 1):
        n_training = 0
        for position in range(n_rows):
            entry = all_lists[slot, position] if slot < plain else position
            lists[slot, uint64(n_training)] = entry
            n_training += training[entry & ROW_MASK]

    total, left, present = tallies[0], tallies[1], tallies[2]
    order, constants = orders[0], orders[1]
    for column in range(n_columns):
        order[column] = column

    start = depth = n_known = n_waiting = n_nodes = 0
    end, level = n_training, 0
    parent_start = parent_end = -1
    while True:
        node, size = n_nodes, end - start
        n_nodes += 1
        n_present, origin, label, impurity = _describe(
            lists[plain, start:end], targets, n_classes, total, present
        )
        impurities[node] = size * impurity
        nodes[node, DEPTH], nodes[node, SIZE], nodes[node, LABEL] = depth, size, label

        column, low, high, n_constant = LEAF, 0, 0, n_known
        if impurity > 0 and depth < max_depth:
            marked = all_marked[level]
            if n_binary:
                first, stop, sign = start, end, 1
                if 0 < parent_end - parent_start < 2 * size:
                    first, stop = (end, parent_end) if end < parent_end else (parent_start, start)
                    sign = -1
                else:
                    clear_marks(marked, present[:n_present])
                rows = lists[plain, first:stop]
                tally_marks(rows, mark_starts, marks, targets, n_classes, sign, marked)
            state, n_constant = draw_columns(
                values, slots, rounded, lists, marked, start, end, order, constants, n_known, state
            )
            column, low, high = best_split(
                values, slots, rounded, lists, marked, start, end, order[n_constant:],
                targets, n_classes, origin, total, left, present[:n_present], lead,
            )  # fmt: skip
        nodes[node, COLUMN], nodes[node, LOW], nodes[node, HIGH] = column, low, high

        if column != LEAF:
            bound = values[column, low] if slots[column] >= 0 else 0.0
            middle = start
            for position in range(start, end):
                row = lists[plain, uint64(position)] & ROW_MASK
                goes_left[row] = values[column, row] <= bound
                middle += goes_left[row]
            depth += 1
            _partition(lists, plain, start, end, goes_left)
            if depth < max_depth and size > 2:
                for position in range(n_constant, n_columns):
                    if slots[order[position]] >= 0:
                        _partition(lists, slots[order[position]], start, end, goes_left)
            waiting[n_waiting, 0], waiting[n_waiting, 1] = node, end
            waiting[n_waiting, 2], waiting[n_waiting, 3] = depth, n_constant
            waiting[n_waiting, 4], waiting[n_waiting, 5] = start, level
            n_waiting += 1
            level += middle - start < end - middle
            parent_start, parent_end, end, n_known = start, end, middle, n_constant
        elif n_waiting:
            n_waiting -= 1
            nodes[waiting[n_waiting, 0], RIGHT_CHILD] = n_nodes
            start, end = end, waiting[n_waiting, 1]
            depth, n_known = waiting[n_waiting, 2], waiting[n_waiting, 3]
            parent_start, parent_end, level = waiting[n_waiting, 4], end, waiting[n_waiting, 5]
        else:
            break

    for node in range(n_nodes):
        if nodes[node, COLUMN] != LEAF:
            right = nodes[node, RIGHT_CHILD]
            gains[nodes[node, COLUMN]] += (
                impurities[node] - impurities[node + 1] - impurities[right]
            )
    for column in range(n_columns):
        gains[column] /= n_training
    return n_nodes


@subroutine
def _describe(
    rows: Integers, targets: Integers, n_classes: int, total: Integers, present: Integers
) -> tuple[int, int, int, float]:
    """Tally a node. Return how many classes it holds, its origin, its label and its impurity.

    Quantities are measured from the origin, one of the node's own, to keep their squares small.
    """
    size, origin = len(rows), 0 if n_classes else targets[rows[0]]
    for k in range(len(total)):
        total[k] = 0
    squares = 0.0
    if n_classes == 0:
        present[0] = 0
        for row in rows:
            total[0] += targets[row] - origin
            squares += float(targets[row] - origin) * (targets[row] - origin)
        return 1, origin, 0, squares / size - (total[0] / size) * (total[0] / size)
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
def _partition(lists: Integers, slot: int, start: int, end: int, goes_left: Integers) -> None:
    """Move the left child's entries to the front of the range, keeping both sides in order."""
    spare, middle, n_right = len(lists) - 1, start, 0
    for position in range(start, end):
        entry = lists[slot, uint64(position)]
        lists[slot, uint64(middle)] = lists[spare, uint64(n_right)] = entry
        side = goes_left[entry & ROW_MASK]
        middle += side
        n_right += 1 - side
    for position in range(n_right):
        lists[slot, uint64(middle + position)] = lists[spare, position]
