"""A k-d tree that meets equally near rows in the same order as scikit-learn's.

That order decides most predictions on tied or categorical columns. It follows from the tree's
shape and from where the selection of each median leaves the rows, so both are kept the same.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy import uint64

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.shared.kernels import kernel, subroutine

LEAF_SIZE = 30


class Shortlists(NamedTuple):
    """What is known of each row's nearest neighbours before the search."""

    distances: Vector
    """The squared distance to them, or infinity if it is unknown."""
    counts: Integers
    rows: Integers
    """As many of them as there is room for."""


class _Tree(NamedTuple):
    points: Matrix
    rows: Integers
    spans: Integers
    """Where each node's rows start and end."""
    boxes: Matrix
    """Each node's least and greatest value on each column."""
    keys: Vector
    misplaced: Integers
    """Working space for finding a median."""


def search(
    points: Matrix, training: Integers, queries: Integers, known: Shortlists, nearest: Integers
) -> None:
    """Set `nearest` for the rows in `queries`, to rows in `training`, which gets reordered."""
    n_levels = int(math.log2(max(1, (len(training) - 1) / LEAF_SIZE)) + 1)
    tree = _Tree(
        points,
        rows=training,
        spans=np.zeros((2**n_levels, 2), np.int64),
        boxes=np.empty((2**n_levels, 2, points.shape[1])),
        keys=np.empty(len(training)),
        misplaced=np.empty(len(training), np.uint32),
    )
    path = np.empty(n_levels + 1, np.int64), np.empty(n_levels + 1)
    _search(tree, queries, known, path, np.full(len(points), -1), nearest)


@subroutine
def squared_distance(points: Matrix, a: int, b: int) -> float:
    total = 0.0
    for column in range(points.shape[1]):
        step = points[a, column] - points[b, column]
        total += step * step
    return total


@kernel
def _search(
    tree: _Tree,
    queries: Integers,
    known: Shortlists,
    path: tuple[Integers, Vector],
    listed_for: Integers,
    nearest: Integers,
) -> None:
    """Search depth first, the nearer child first. Node i has children 2i and 2i + 1.

    A node is split when it is first entered, so few queries build little of the tree.
    """
    points, rows, spans, boxes, _, _ = tree
    (distances, counts, shortlists), (stack, floors) = known, path
    spans[1, 1] = len(rows)
    stack[0] = 1
    _enclose(points, rows, spans, boxes, stack[0])
    for query in queries:
        is_listed = 0 < counts[query] <= shortlists.shape[1]
        if is_listed:
            for position in range(counts[query]):
                listed_for[shortlists[query, position]] = query
        reach, best = distances[query], np.inf
        nearest[query] = rows[0]
        stack[0], floors[0], height = 1, 0.0, 1
        while height and not (counts[query] and best == reach):
            height -= 1
            node = stack[height]
            if floors[height] >= best or floors[height] > reach:
                continue
            if 2 * node >= len(spans):
                for position in range(spans[node, 0], spans[node, 1]):
                    row = rows[uint64(position)]
                    if not is_listed or listed_for[row] == query:
                        distance = squared_distance(points, query, row)
                        if distance < best:
                            best, nearest[query] = distance, row
                continue
            if spans[2 * node, 1] == 0:
                _split(tree, node)
            left = right = 0.0
            for column in range(points.shape[1]):
                x = points[query, column]
                step = x - min(max(x, boxes[2 * node, 0, column]), boxes[2 * node, 1, column])
                left += step * step
                step = x - min(
                    max(x, boxes[2 * node + 1, 0, column]), boxes[2 * node + 1, 1, column]
                )
                right += step * step
            stack[height], floors[height] = 2 * node + (left <= right), max(left, right)
            stack[height + 1], floors[height + 1] = 2 * node + (left > right), min(left, right)
            height += 2


@subroutine
def _enclose(points: Matrix, rows: Integers, spans: Integers, boxes: Matrix, node: int) -> None:
    for column in range(points.shape[1]):
        boxes[node, 0, column], boxes[node, 1, column] = np.inf, -np.inf
    last = spans[node, 1] - 1
    for position in range(spans[node, 0], last + 1, 4):  # Four rows to each update of the box.
        a, b = uint64(rows[position]), uint64(rows[min(position + 1, last)])
        c, d = uint64(rows[min(position + 2, last)]), uint64(rows[min(position + 3, last)])
        for column in range(points.shape[1]):
            w, x, y, z = points[a, column], points[b, column], points[c, column], points[d, column]
            low, high = _least(_least(w, x), _least(y, z)), _most(_most(w, x), _most(y, z))
            boxes[node, 0, column] = _least(low, boxes[node, 0, column])
            boxes[node, 1, column] = _most(high, boxes[node, 1, column])


@subroutine
def _least(a: float, b: float) -> float:
    """Unlike `min`, which looks out for NaN, a single instruction."""
    return a if a < b else b


@subroutine
def _most(a: float, b: float) -> float:
    return a if a > b else b


@subroutine
def _split(tree: _Tree, node: int) -> None:
    """Halve a node at the median of its widest column."""
    points, rows, spans, boxes, keys, misplaced = tree
    widest, width = 0, 0.0
    for column in range(points.shape[1]):
        if boxes[node, 1, column] - boxes[node, 0, column] > width:
            widest, width = column, boxes[node, 1, column] - boxes[node, 0, column]
    start, end = spans[node, 0], spans[node, 1]
    for position in range(start, end):
        keys[uint64(position)] = points[uint64(rows[uint64(position)]), widest]
    middle = (start + end) // 2
    _select(keys, rows, misplaced, start, middle, end)
    spans[2 * node, 0], spans[2 * node, 1] = start, middle
    spans[2 * node + 1, 0], spans[2 * node + 1, 1] = middle, end
    for child in range(2 * node, 2 * node + 2):
        _enclose(points, rows, spans, boxes, child)


@subroutine
def _select(
    keys: Vector, rows: Integers, misplaced: Integers, start: int, wanted: int, end: int
) -> None:
    """Quickselect by key, then row: Hoare's partition about a median of three, moved to the front.

    The rows end up where `std::nth_element` of the GNU C++ library leaves them.
    """
    while end - start > 3:
        low, middle, high = start + 1, (start + end) // 2, end - 1
        if _before(keys, rows, middle, low):
            low, middle = middle, low
        if _before(keys, rows, high, middle):
            middle = low if _before(keys, rows, high, low) else high
        _swap(keys, rows, start, middle)
        # Hoare's swaps, found without a branch: the n-th misplaced row from each end trade places.
        low, n_left, n_right = start + 1, 0, 0
        for position in range(start + 1, end):
            low += _before(keys, rows, position, start)
        for position in range(start + 1, low):
            misplaced[uint64(n_left)] = position
            n_left += not _before(keys, rows, position, start)
        for position in range(end - 1, low - 1, -1):
            misplaced[uint64(n_left + n_right)] = position
            n_right += _before(keys, rows, position, start)
        for swap in range(n_left):
            _swap(keys, rows, misplaced[swap], misplaced[uint64(n_left + swap)])
        start, end = (low, end) if low <= wanted else (start, low)
    for unsorted in range(start + 1, end):
        for position in range(unsorted, start, -1):
            if _before(keys, rows, position, position - 1):
                _swap(keys, rows, position, position - 1)


@subroutine
def _before(keys: Vector, rows: Integers, i: int, j: int) -> bool:
    a, b = keys[uint64(i)], keys[uint64(j)]
    return bool((a < b) | ((a == b) & (rows[uint64(i)] < rows[uint64(j)])))


@subroutine
def _swap(keys: Vector, rows: Integers, i: int, j: int) -> None:
    a, b = uint64(i), uint64(j)
    keys[a], keys[b], rows[a], rows[b] = keys[b], keys[a], rows[b], rows[a]
