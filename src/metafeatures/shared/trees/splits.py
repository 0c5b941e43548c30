"""Find the best split of a node. The arguments are explained in `growing`."""

import numpy as np
from numpy import uint64

from metafeatures.arrays import Integers, Mask, Matrix
from metafeatures.shared.kernels import subroutine
from metafeatures.shared.trees.columns import ROW_BITS, ROW_MASK, apart

LEAF = -1
NEARLY = 1 - 1e-12
STRIDE, MARGIN = 16, 1e-6


@subroutine
def tally_marks(
    rows: Integers,
    mark_starts: Integers,
    marks: Integers,
    targets: Integers,
    n_classes: int,
    sign: int,
    marked: Integers,
) -> None:
    """For each 0/1 column, add the rows that hold its rarer value, or take them off."""
    sizes = len(marked) - 1
    for row in rows:
        k, amount = (uint64(targets[row]), sign) if n_classes else (uint64(0), sign * targets[row])
        for position in range(mark_starts[row], mark_starts[row + 1]):
            index = marks[uint64(position)]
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
        drawn = n_redrawn + (state & 0x7FFFFFFF) % n_choices
        if drawn < n_known:
            n_redrawn += 1
            continue
        drawn += n_found
        column = order[drawn]
        slot = slots[column]
        if slot < 0:
            varies = 0 < marked[len(marked) - 1, ~slot] < end - start
        else:
            first, last = lists[slot, start], lists[slot, end - 1]
            lowest, highest = values[column, first & ROW_MASK], values[column, last & ROW_MASK]
            varies = (first ^ last) >> ROW_BITS > 0 and apart(lowest, highest, rounded[column])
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
    lead: float,
) -> tuple[int, int, int]:
    """The column of the first best split, and the rows whose values it falls between.

    The best split has the largest sum, over its sides, of squared tallies / size. `bar` is just
    under the largest so far, which rules out most splits without a division.
    """
    size = float(end - start)
    best, bar = -np.inf, 0.0
    best_column, low, high = LEAF, 0, 0
    total_squares, unsplit = 0, 0.0
    for k in present:
        total_squares += total[k] * total[k]
        unsplit += total[k] / size * total[k]
    # With one sum, a split gains (left sum - its fair share)^2 / (per_gain * n_left * n_right).
    mean, per_gain = total[-1] / size, (0.5 if n_classes else 1.0) / size
    for turn in range(len(drawn) - 1, -1, -1):
        column = drawn[turn]
        slot = slots[column]
        if slot < 0:
            n_marked = marked[len(marked) - 1, ~slot]
            n_left, on_left, on_right = float(n_marked), 0.0, 0.0
            for k in present:
                tally = marked[k, ~slot] - origin * n_marked
                inside, outside = float(tally), float(total[k] - tally)
                on_left += inside * inside
                on_right += outside * outside
            merit = _merit(on_left, n_left, on_right, size - n_left, n_classes)
            if merit > lead * best:
                best, best_column = merit, column
                bar = NEARLY * (on_left / n_left + on_right / (size - n_left))
            continue

        for k in present:
            left[k] = 0
        position, left_sum, left_squares, right_squares = start, 0, 0, total_squares
        while True:
            if n_classes > 2:
                position, left_squares, right_squares = _advance_counts(
                    lists[slot],
                    start,
                    position,
                    end,
                    targets,
                    bar,
                    total,
                    left,
                    left_squares,
                    right_squares,
                )
            else:
                position, left_sum = _advance_sum(
                    lists[slot],
                    start,
                    position,
                    end,
                    targets,
                    (bar - unsplit) * per_gain,
                    mean,
                    left_sum,
                    origin,
                    n_classes == 2,
                )
            if position == end:
                break
            n_left, n_right = float(position - start), float(end - position)
            inside, outside = float(left_sum), float(total[-1] - left_sum)
            on_left, on_right = inside * inside, outside * outside
            if n_classes == 2:
                on_left += (n_left - inside) * (n_left - inside)
                on_right += (n_right - outside) * (n_right - outside)
            elif n_classes:
                on_left, on_right = float(left_squares), float(right_squares)
            merit = _merit(on_left, n_left, on_right, n_right, n_classes)
            below, above = lists[slot, position - 1] & ROW_MASK, lists[slot, position] & ROW_MASK
            if merit > lead * best and apart(
                values[column, below], values[column, above], rounded[column]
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
def _advance_sum(
    entries: Integers,
    start: int,
    position: int,
    end: int,
    targets: Integers,
    bar: float,
    mean: float,
    left_sum: int,
    origin: int,
    is_binary: bool,
) -> tuple[int, int]:
    """Move rows left until a split is promising, for a quantity or two classes."""
    while position < end - 1:
        n_left, n_right, stop = float(position - start), float(end - position), end
        if is_binary and n_right > 2 * STRIDE:
            # Within a stride, the excess is at its extremes if the ones come first or last.
            ones = 0
            for step in range(STRIDE):
                ones += targets[entries[uint64(position + step)] & ROW_MASK]
            excess = left_sum - mean * n_left
            extreme = max(excess + ones * (1 - mean), mean * (STRIDE - ones) - excess) + MARGIN
            narrowest = min((n_left + 1) * (n_right - 1), (n_left + STRIDE) * (n_right - STRIDE))
            if extreme * extreme < bar * narrowest:
                position, left_sum = position + STRIDE, left_sum + ones
                continue
            stop = position + STRIDE + 1
        for cut in range(position + 1, stop):
            entry = entries[uint64(cut - 1)]
            left_sum += targets[entry & ROW_MASK] - origin
            n_left += 1
            n_right -= 1
            excess = left_sum - mean * n_left
            promising = excess * excess >= bar * n_left * n_right
            if promising and (entry ^ entries[uint64(cut)]) >> ROW_BITS:
                return cut, left_sum
        position = stop - 1
    return end, left_sum


@subroutine
def _advance_counts(
    entries: Integers,
    start: int,
    position: int,
    end: int,
    targets: Integers,
    bar: float,
    total: Integers,
    left: Integers,
    on_left: int,
    on_right: int,
) -> tuple[int, int, int]:
    """Move rows left until a split is promising, for any number of classes."""
    n_left, n_right = float(position - start), float(end - position)
    for cut in range(position + 1, end):
        entry = entries[uint64(cut - 1)]
        k = uint64(targets[entry & ROW_MASK])
        count = left[k]
        left[k] = count + 1
        on_left += 2 * count + 1
        on_right -= 2 * (total[k] - count) - 1
        n_left += 1
        n_right -= 1
        promising = on_left * n_right + on_right * n_left >= bar * n_left * n_right
        if promising and (entry ^ entries[uint64(cut)]) >> ROW_BITS:
            return cut, on_left, on_right
    return end, on_left, on_right
