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
from metafeatures.shared.kernels import kernel
from metafeatures.shared.memo import shared
from metafeatures.shared.trees.columns import ROW_BITS, ROW_MASK, SplitColumns, apart

LEAF = -1
UNLIMITED = 2**31
# The rows of the table of nodes. LOW and HIGH are the data rows on either side of the split.
COLUMN, DEPTH, SIZE, LABEL, RIGHT_CHILD, LOW, HIGH = range(7)
NEARLY = 1 - 1e-12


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
    gains = np.zeros(n_columns)
    n_nodes = _grow(
        *columns,
        _whole_targets(data),
        len(data.classes),
        training,
        _first_state(data.seed),
        max_depth,
        np.empty((n_lists + 2, n_rows + 1), np.int64),
        nodes,
        np.empty(len(nodes)),
        gains,
    )
    return Grown(nodes[:n_nodes].T, gains)


@shared
def _whole_targets(data: Dataset) -> Integers:
    """Class codes, or the quantity on the finest grid whose sums fit 64 bits."""
    if data.task == "classification":
        return data.target.astype(np.int64)
    shifted = data.target - data.target.min()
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
    lists: Integers,
    nodes: Integers,
    impurities: Vector,
    gains: Vector,
) -> int:
    """Fill in `nodes` and `gains`, and count the nodes. No classes means regression.

    `lists` has two more rows than `all_lists`: the plain row numbers, and spare room.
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

    # A tally is a count for each class, or else one sum of targets.
    width = max(n_classes, 1)
    tallies = np.zeros((3, width), np.int64)
    total, left, present = tallies[0], tallies[1], tallies[2]
    marked = np.zeros((width + 1, n_binary), np.int64)  # Tallies, then sizes, by 0/1 column.
    orders = np.zeros((2, n_columns), np.int64)
    order, constants = orders[0], orders[1]
    for column in range(n_columns):
        order[column] = column
    goes_left = np.zeros((1, n_rows), np.int64)[0]
    waiting = np.zeros((min(n_training, max_depth) + 1, 4), np.int64)

    start = depth = n_known = n_waiting = n_nodes = np.int64(0)
    end = n_training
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
            if n_binary:
                rows = lists[plain, start:end]
                _tally_marks(rows, mark_starts, marks, targets, n_classes, origin, marked)
            state, n_constant = _draw_columns(
                values, slots, rounded, lists, marked, start, end, order, constants, n_known, state
            )
            column, low, high = _best_split(
                values, slots, rounded, lists, marked, start, end, order[n_constant:],
                targets, n_classes, origin, total, left, present[:n_present],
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
            n_waiting += 1
            end, n_known = middle, n_constant
        elif n_waiting:
            n_waiting -= 1
            nodes[waiting[n_waiting, 0], RIGHT_CHILD] = n_nodes
            start, end = end, waiting[n_waiting, 1]
            depth, n_known = waiting[n_waiting, 2], waiting[n_waiting, 3]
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
    return int(n_nodes)


@kernel
def _describe(
    rows: Integers, targets: Integers, n_classes: int, total: Integers, present: Integers
) -> tuple[int, int, int, float]:
    """Tally a node. Return how many classes it holds, its origin, its label and its impurity.

    Quantities are measured from the origin, one of the node's own, to keep their squares small.
    """
    size, origin = len(rows), targets[rows[0]]
    for k in range(len(total)):
        total[k] = 0
    squares = 0.0
    if n_classes == 0:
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


@kernel
def _tally_marks(
    rows: Integers,
    mark_starts: Integers,
    marks: Integers,
    targets: Integers,
    n_classes: int,
    origin: int,
    marked: Integers,
) -> None:
    """For each 0/1 column, tally and count the rows that hold its rarer value."""
    sizes = len(marked) - 1
    for k in range(len(marked)):
        for index in range(marked.shape[1]):
            marked[k, index] = 0
    for row in rows:
        k, amount = (targets[row], 1) if n_classes else (0, targets[row] - origin)
        for position in range(mark_starts[row], mark_starts[row + 1]):
            index = marks[uint64(position)]
            marked[k, index] += amount
            marked[sizes, index] += 1


@kernel
def _draw_columns(
    values: Matrix,
    slots: Integers,
    rounded: Mask,
    lists: Integers,
    marked: Integers,
    start: int,
    end: int,
    order: Integers,
    constants: Integers,
    n_known: int,
    state: int,
) -> tuple[int, int]:
    """Shuffle `order` as scikit-learn does at a node, since that decides between equal splits.

    Constant columns end up in front, and the others behind them, the first drawn last. The
    `n_known` that were constant in the parent use up draws too. Returns the generator's new
    state and the number of constant columns.
    """
    n_redrawn, n_constant, undrawn_end = 0, n_known, len(order)
    while undrawn_end > n_constant:
        state ^= (state << 13) & 0xFFFFFFFF
        state ^= state >> 17
        state ^= (state << 5) & 0xFFFFFFFF
        n_found = n_constant - n_known
        n_choices = undrawn_end - n_found - n_redrawn
        drawn = n_redrawn + int(np.uint32(state & 0x7FFFFFFF) % np.uint32(n_choices))
        if drawn < n_known:
            n_redrawn += 1
            continue
        drawn += n_found
        column = order[drawn]
        slot = slots[column]
        if slot < 0:
            varies = 0 < marked[len(marked) - 1, ~slot] < end - start
        else:
            lowest = values[column, lists[slot, start] & ROW_MASK]
            varies = apart(lowest, values[column, lists[slot, end - 1] & ROW_MASK], rounded[column])
        place = undrawn_end - 1 if varies else n_constant
        order[drawn], order[place] = order[place], column
        undrawn_end -= varies
        n_constant += not varies
    for position in range(n_known):
        order[position] = constants[position]
    for position in range(n_known, n_constant):
        constants[position] = order[position]
    return state, n_constant


@kernel
def _best_split(
    values: Matrix,
    slots: Integers,
    rounded: Mask,
    lists: Integers,
    marked: Integers,
    start: int,
    end: int,
    drawn: Integers,
    targets: Integers,
    n_classes: int,
    origin: int,
    total: Integers,
    left: Integers,
    present: Integers,
) -> tuple[int, int, int]:
    """The column of the first best split, and the rows whose values it falls between.

    The best split has the largest sum, over its sides, of squared tallies / size. `bar` is just
    under the largest so far, which rules out most splits without a division.
    """
    size = float(end - start)
    best, bar = -np.inf, 0.0
    best_column, low, high = LEAF, 0, 0
    total_squares = 0
    for k in present:
        total_squares += total[k] * total[k]
    for turn in range(len(drawn) - 1, -1, -1):
        column = drawn[turn]
        slot = slots[column]
        if slot < 0:
            n_left = float(marked[len(marked) - 1, ~slot])
            on_left = on_right = 0.0
            for k in present:
                inside, outside = float(marked[k, ~slot]), float(total[k] - marked[k, ~slot])
                on_left += inside * inside
                on_right += outside * outside
            merit = _merit(on_left, n_left, on_right, size - n_left, n_classes)
            if merit > best:
                best, best_column = merit, column
                bar = NEARLY * (on_left / n_left + on_right / (size - n_left))
            continue

        for k in present:
            left[k] = 0
        left_sum, left_squares, right_squares, n_left = 0, 0, total_squares, 0.0
        following = lists[slot, start]
        for position in range(start + 1, end):
            entry, following = following, lists[slot, uint64(position)]
            target = targets[entry & ROW_MASK]
            if n_classes:
                count = left[uint64(target)]
                left[uint64(target)] = count + 1
                left_squares += 2 * count + 1
                right_squares -= 2 * (total[uint64(target)] - count) - 1
                on_left, on_right = float(left_squares), float(right_squares)
            else:
                left_sum += target - origin
                inside, outside = float(left_sum), float(total[0] - left_sum)
                on_left, on_right = inside * inside, outside * outside
            n_left += 1
            n_right = size - n_left
            promising = on_left * n_right + on_right * n_left >= bar * n_left * n_right
            if promising & ((entry ^ following) >> ROW_BITS != 0):
                merit = _merit(on_left, n_left, on_right, n_right, n_classes)
                below, above = entry & ROW_MASK, following & ROW_MASK
                if merit > best and apart(
                    values[column, below], values[column, above], rounded[column]
                ):
                    best, best_column, low, high = merit, column, below, above
                    bar = NEARLY * (on_left / n_left + on_right / n_right)
        if n_classes and best == 0:  # Both sides are pure.
            break
    return best_column, low, high


@kernel
def _merit(on_left: float, n_left: float, on_right: float, n_right: float, n_classes: int) -> float:
    """What a split is ranked by. Rounding decides ties, so this is scikit-learn's arithmetic."""
    if n_classes == 0:
        return on_left / n_left + on_right / n_right
    left_gini, right_gini = 1 - on_left / (n_left * n_left), 1 - on_right / (n_right * n_right)
    return -n_right * right_gini - n_left * left_gini


@kernel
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
