"""Find the best split of a node. `growing` explains how nodes and tallies are laid out."""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from metafeatures.arrays import Integers
from metafeatures.shared.kernels import subroutine
from metafeatures.shared.trees.columns import ROW_BITS, ROW_MASK, SplitColumns, apart

LEAF = -1
NEARLY = 1 - 1e-12
STRIDE, MARGIN = 16, 1e-6
LANE_BITS, MAX_LANES = 5, 12
"""A stride's count of each class fits one lane of a word, so that one sum counts them all."""


class Criterion(NamedTuple):
    """What a tree predicts."""

    targets: Integers
    n_classes: int
    """0 for a regression."""
    lanes: Integers
    """For each row, a 1 in its class's lane."""
    lead: float
    """The factor by which a later split must beat the best so far."""


class Node(NamedTuple):
    """The rows at positions `start` to `end` of each of `lists`."""

    lists: Integers
    start: int
    end: int
    marked: Integers
    """For each 0/1 column, the tally and then the number of the rows with its rarer value."""
    total: Integers
    """The tally of all the node's rows."""
    present: Integers
    """The places in a tally that are not 0."""
    origin: int
    """What a quantity is measured from, to keep its squares small."""


class Cut(NamedTuple):
    """A place in a sorted list, with what the rows before it add up to."""

    position: int
    left_sum: int
    """For a quantity or two classes."""
    left_squares: int
    right_squares: int
    """Of each side's counts, for more classes."""


@subroutine
def tally_marks(
    columns: SplitColumns, criterion: Criterion, rows: Integers, sign: int, marked: Integers
) -> None:
    """For each 0/1 column, add the rows that hold its rarer value, or take them off."""
    sizes = len(marked) - 1
    for row in rows:
        target = criterion.targets[uint64(row)]
        k, amount = (uint64(target), sign) if criterion.n_classes else (uint64(0), sign * target)
        for position in range(columns.mark_starts[row], columns.mark_starts[row + 1]):
            index = columns.marks[uint64(position)]
            marked[k, index] += amount
            marked[sizes, index] += sign


@subroutine
def clear_marks(marked: Integers, present: Integers) -> None:
    """Empty the sizes, and the tallies of the classes that a node holds."""
    for position in range(len(present) + 1):
        k = present[position] if position < len(present) else len(marked) - 1
        for index in range(marked.shape[1]):
            marked[k, index] = 0


@subroutine
def draw_columns(
    columns: SplitColumns, node: Node, orders: Integers, n_known: int, state: int
) -> tuple[int, int]:
    """Shuffle `orders[0]` as scikit-learn does at a node, since that decides between equal splits.

    Constant columns end up in front, and the others behind them, the first drawn last. The
    `n_known` that were constant in the parent use up draws too, and `orders[1]` keeps their
    order. Returns the generator's new state and the number of constant columns.
    """
    order, constants, values = orders[0], orders[1], columns.values
    n_redrawn, n_constant, undrawn_end = 0, n_known, len(order)
    while undrawn_end > n_constant:
        state ^= (state << 13) & 0xFFFFFFFF
        state ^= state >> 17
        state ^= (state << 5) & 0xFFFFFFFF
        n_found = n_constant - n_known
        n_choices = undrawn_end - n_found - n_redrawn
        drawn = n_redrawn + (state & 0x7FFFFFFF) % (n_choices & 0x7FFFFFFF)
        if drawn < n_known:
            n_redrawn += 1
            continue
        drawn += n_found
        column = order[drawn]
        slot = columns.slots[column]
        if slot < 0:
            varies = 0 < node.marked[len(node.marked) - 1, ~slot] < node.end - node.start
        else:
            first, last = node.lists[slot, node.start], node.lists[slot, node.end - 1]
            varies = (first ^ last) >> ROW_BITS > 0
            if varies and columns.rounded[column]:
                low, high = values[column, first & ROW_MASK], values[column, last & ROW_MASK]
                varies = apart(low, high)
        place = undrawn_end - 1 if varies else n_constant
        order[drawn], order[place] = order[place], column
        undrawn_end -= varies
        n_constant += not varies
    for position in range(n_known):
        order[position] = constants[position]
    for position in range(n_known, n_constant):
        constants[position] = order[position]
    return state, n_constant


@subroutine
def best_split(
    columns: SplitColumns, criterion: Criterion, node: Node, drawn: Integers, left: Integers
) -> tuple[int, int, int]:
    """The column of the first best split, and the rows whose values it falls between.

    The best split has the largest sum, over its sides, of squared tallies / size. `bar` is just
    under the largest so far, which rules out most splits without a division. `left` is working
    space for a tally.
    """
    n_classes, total, marked = criterion.n_classes, node.total, node.marked
    size = float(node.end - node.start)
    best, bar = -np.inf, 0.0
    best_column, low, high = LEAF, 0, 0
    total_squares, unsplit = 0, 0.0
    for k in node.present:
        total_squares += total[k] * total[k]
        unsplit += total[k] / size * total[k]
    for turn in range(len(drawn) - 1, -1, -1):
        column = drawn[turn]
        slot = columns.slots[column]
        if slot < 0:
            n_marked = marked[len(marked) - 1, ~slot]
            n_left, on_left, on_right = float(n_marked), 0.0, 0.0
            for k in node.present:
                tally = marked[k, ~slot] - node.origin * n_marked
                inside, outside = float(tally), float(total[k] - tally)
                on_left += inside * inside
                on_right += outside * outside
            merit = _merit(on_left, n_left, on_right, size - n_left, n_classes)
            if merit > criterion.lead * best:
                best, best_column = merit, column
                bar = NEARLY * (on_left / n_left + on_right / (size - n_left))
            continue

        for k in node.present:
            left[k] = 0
        entries, cut = node.lists[slot, node.start : node.end], Cut(0, 0, 0, total_squares)
        while True:
            if n_classes > 2:
                cut = _advance_counts(entries, criterion, node, cut, (bar, unsplit), left)
            else:
                cut = _advance_sum(entries, criterion, node, cut, bar - unsplit)
            if cut.position == len(entries):
                break
            n_left, n_right = float(cut.position), size - cut.position
            inside, outside = float(cut.left_sum), float(total[-1] - cut.left_sum)
            on_left, on_right = inside * inside, outside * outside
            if n_classes == 2:
                on_left += (n_left - inside) * (n_left - inside)
                on_right += (n_right - outside) * (n_right - outside)
            elif n_classes:
                on_left, on_right = float(cut.left_squares), float(cut.right_squares)
            merit = _merit(on_left, n_left, on_right, n_right, n_classes)
            below, above = entries[cut.position - 1] & ROW_MASK, entries[cut.position] & ROW_MASK
            if merit > criterion.lead * best and (
                not columns.rounded[column]
                or apart(columns.values[column, below], columns.values[column, above])
            ):
                best, best_column, low, high = merit, column, below, above
                bar = NEARLY * (on_left / n_left + on_right / n_right)
        if n_classes and best == 0:  # Both sides are pure.
            break
    return best_column, low, high


@subroutine
def _merit(on_left: float, n_left: float, on_right: float, n_right: float, n_classes: int) -> float:
    """What a split is ranked by. Rounding decides ties, so this is scikit-learn's arithmetic."""
    if n_classes == 0:
        return on_left / n_left + on_right / n_right
    left_gini, right_gini = 1 - on_left / (n_left * n_left), 1 - on_right / (n_right * n_right)
    return -n_right * right_gini - n_left * left_gini


@subroutine
def _advance_sum(entries: Integers, criterion: Criterion, node: Node, cut: Cut, gain: float) -> Cut:
    """Move rows left until a split may `gain` so much, for a quantity or two classes."""
    targets, is_binary, size = criterion.targets, criterion.n_classes == 2, len(entries)
    position, left_sum = cut.position, cut.left_sum
    # A split gains the square of its left sum's excess, times size / (n_left * n_right).
    mean, bar = node.total[-1] / size, gain * (0.5 if is_binary else 1.0) / size
    while position < size - 1:
        n_left, n_right, stop = float(position), float(size - position), size
        if is_binary and n_right > 2 * STRIDE:
            ones = _stride_sum(entries, position, targets)
            reach = _reach(left_sum - mean * n_left, ones, mean)
            if _is_tied(entries, position) or reach * reach < bar * _narrowest(n_left, n_right):
                position, left_sum = position + STRIDE, left_sum + ones
                continue
            stop = position + STRIDE + 1
        for following in range(position + 1, stop):
            entry = entries[uint64(following - 1)]
            left_sum += targets[entry & ROW_MASK] - node.origin
            n_left += 1
            n_right -= 1
            excess = left_sum - mean * n_left
            promising = excess * excess >= bar * n_left * n_right
            if promising and (entry ^ entries[uint64(following)]) >> ROW_BITS:
                return Cut(following, left_sum, 0, 0)
        position = stop - 1
    return Cut(size, left_sum, 0, 0)


@subroutine
def _advance_counts(
    entries: Integers,
    criterion: Criterion,
    node: Node,
    cut: Cut,
    bars: tuple[float, float],
    left: Integers,
) -> Cut:
    """Move rows left until a split is promising, for any number of classes."""
    (bar, unsplit), size, total = bars, len(entries), node.total
    position, on_left, on_right = cut.position, cut.left_squares, cut.right_squares
    per_row = 1 / size
    while position < size - 1:
        n_left, n_right, stop = float(position), float(size - position), size
        if criterion.n_classes <= MAX_LANES and n_right > 2 * STRIDE:
            lanes, squares = _stride_sum(entries, position, criterion.lanes), 0.0
            is_tied = _is_tied(entries, position)
            for k in node.present[: 0 if is_tied else MAX_LANES]:
                share = total[uint64(k)] * per_row
                reach = _reach(left[uint64(k)] - share * n_left, _lane(lanes, k), share)
                squares += reach * reach
            if is_tied or squares < (bar - unsplit) * per_row * _narrowest(n_left, n_right):
                position, on_left, on_right = position + STRIDE, 0, 0
                for k in node.present:
                    left[uint64(k)] = count = left[uint64(k)] + _lane(lanes, k)
                    on_left += count * count
                    on_right += (total[uint64(k)] - count) * (total[uint64(k)] - count)
                continue
            stop = position + STRIDE + 1
        for following in range(position + 1, stop):
            entry = entries[uint64(following - 1)]
            label = uint64(criterion.targets[entry & ROW_MASK])
            count = left[label]
            left[label] = count + 1
            on_left += 2 * count + 1
            on_right -= 2 * (total[label] - count) - 1
            n_left += 1
            n_right -= 1
            promising = on_left * n_right + on_right * n_left >= bar * n_left * n_right
            if promising and (entry ^ entries[uint64(following)]) >> ROW_BITS:
                return Cut(following, 0, on_left, on_right)
        position = stop - 1
    return Cut(size, 0, on_left, on_right)


@subroutine
def _stride_sum(entries: Integers, position: int, amounts: Integers) -> int:
    total = 0
    for step in range(STRIDE):
        total += amounts[entries[uint64(position + step)] & ROW_MASK]
    return total


@subroutine
def _lane(lanes: int, k: int) -> int:
    return (lanes >> (LANE_BITS * k)) & ((1 << LANE_BITS) - 1)


@subroutine
def _is_tied(entries: Integers, position: int) -> bool:
    """Whether a stride lies within one value, and so holds no split."""
    return bool((entries[uint64(position)] ^ entries[uint64(position + STRIDE)]) >> ROW_BITS == 0)


@subroutine
def _reach(excess: float, count: int, share: float) -> float:
    """A bound on a class's excess within a stride: its rows may all come first, or last."""
    early, late = excess + count * (1 - share), share * (STRIDE - count) - excess
    return (early if early > late else late) + MARGIN


@subroutine
def _narrowest(n_left: float, n_right: float) -> float:
    """The least product of the two sides' sizes within a stride."""
    first, last = (n_left + 1) * (n_right - 1), (n_left + STRIDE) * (n_right - STRIDE)
    return first if first < last else last
