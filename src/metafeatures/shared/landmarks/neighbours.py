"""Each row's nearest neighbour outside its fold."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.shared.kernels import kernel
from metafeatures.shared.landmarks.folds import Folds
from metafeatures.shared.landmarks.kd_tree import Shortlists, search, squared_distance
from metafeatures.shared.landmarks.scores import Predictions
from metafeatures.shared.univariate import MIDPOINT_TOLERANCE, distinct_runs

MAX_TREE_COLUMNS = 4
SHORTLIST_LENGTH = 16
BLOCK_ROWS, CHUNK = 256, 64
NEARLY = 1 - 1e-9


class _Rows(NamedTuple):
    """The rows in an order that keeps nearby ones together."""

    points: Matrix
    order: Integers
    of_row: Integers
    scale: float
    """What turns a squared distance into the units of the lower bounds."""


def nearest_neighbour(folds: Folds, columns: Integers | None = None) -> Predictions:
    """Euclidean 1-NN: on all columns, or in each fold on its entry of `columns` alone.

    Of rows at the same distance, the first is taken. To give pymfe's numbers, it is the one that
    scikit-learn's k-d tree meets first.
    """
    X, target, of_row = folds.data.numeric, folds.data.target, folds.of_row
    points = np.array(X if columns is None else X[:, :0], order="C")
    nearest, unsettled = np.zeros(len(X), np.int64), np.ones(len(X), bool)
    known = Shortlists(np.full(len(X), np.inf), np.zeros(len(X), np.int64), nearest[:, None])
    if columns is not None or X.shape[1] == 1:
        used = np.zeros(len(X), int) if columns is None else columns[of_row]
        for column in np.flatnonzero(np.bincount(used)):
            adjacent, is_tied = _adjacent(X[:, column], of_row)
            uses_it = used == column
            nearest[uses_it], unsettled[uses_it] = adjacent[uses_it], is_tied[uses_it]
    elif X.shape[1] > MAX_TREE_COLUMNS or not folds.data.keep_order:
        known = _shortlists(points, of_row)
        nearest[:] = known.rows[:, 0]
        tied, unsettled = np.flatnonzero(known.counts > 1), known.counts > SHORTLIST_LENGTH
        listed = np.arange(SHORTLIST_LENGTH) < known.counts[tied, None]
        disagree = target[known.rows[tied]] != target[nearest[tied], None]
        unsettled[tied] |= (listed & disagree).any(axis=1)

    def settle(fold: int) -> None:
        queries = np.flatnonzero(unsettled & (of_row == fold))
        if len(queries):
            seen = points if columns is None else X[:, columns[fold], None].copy()
            search(seen, np.flatnonzero(of_row != fold), queries, known, nearest)

    if folds.data.keep_order and unsettled.any():
        folds.map(settle)
    return Predictions(target[nearest])


def _adjacent(values: Vector, of_row: Integers) -> tuple[Integers, Mask]:
    """Along one column, the first nearest row of another fold, and whether it may have rivals."""
    n_rows, order = len(values), values.argsort()
    # Equal values make a group, which is known by its first row and the first of another fold.
    group = distinct_runs(values[order])
    sizes = np.bincount(group)
    starts = sizes.cumsum() - sizes
    first = np.minimum.reduceat(order, starts)
    fold = of_row[first]
    is_like_first = of_row[order] == fold[group]
    second = np.minimum.reduceat(np.where(is_like_first, n_rows, order), starts)

    # A group within one fold looks just outside the run of such groups that it stands in.
    kinds = np.where(second == n_rows, fold, -2 - np.arange(len(sizes)))
    edges = np.flatnonzero(np.diff(kinds, prepend=-1, append=-1))
    sides = np.repeat([edges[:-1] - 1, edges[1:]], np.diff(edges), axis=1)
    line = np.concatenate([values[first], [np.inf]])  # Past either end lies infinity.
    to_below, to_above = np.abs(line[sides] - line[:-1])
    sides = sides.clip(0, len(sizes) - 1)
    below, above = np.where(fold[sides] != fold, first[sides], second[sides])
    is_midway = np.abs(to_below - to_above) <= MIDPOINT_TOLERANCE * np.minimum(to_below, to_above)
    outside = np.where(np.where(is_midway, below < above, to_below < to_above), below, above)

    nearest, is_tied = np.empty_like(order), np.empty(n_rows, bool)
    for_first = np.where(second < n_rows, second, outside)
    nearest[order] = np.where(is_like_first, for_first[group], first[group])
    is_tied[order] = (is_midway | (sizes > 1) | (sizes[sides] > 1).any(axis=0))[group]
    return nearest, is_tied


def _shortlists(points: Matrix, of_row: Integers) -> Shortlists:
    """The nearest rows, exactly.

    The boxes around blocks of nearby rows rule out whole pairs of blocks, and single-precision
    matrix products then rule out nearly all pairs of rows.
    """
    n_rows, n_columns = points.shape
    order = _nearby_rows_together(points)
    points, of_row = points[order], of_row[order]
    few = np.sort(points[:: 1 + n_rows // 16], axis=0)
    centred = points - few[len(few) // 2]
    scale = 1 / (np.abs(centred).max() or 1)
    centred *= scale
    # With the norms shrunk by more than any rounding, `left @ right.T` is a lower bound.
    shrink = 1 - 2 * (n_columns + 8) * float(np.finfo(np.float32).eps)
    left = np.ones((n_rows, n_columns + 2), np.float32)
    left[:, :-2], left[:, -2] = centred, np.einsum("ij,ij->i", centred, centred) * shrink - 1e-30
    right = np.ones_like(left)
    right[:, :-2], right[:, -1] = -2 * left[:, :-2], left[:, -2]

    found = Shortlists(
        np.full(n_rows, np.inf),
        np.zeros(n_rows, np.int64),
        np.zeros((n_rows, SHORTLIST_LENGTH), np.int64),
    )
    bounds = np.full(n_rows, np.inf, np.float32)
    starts = np.arange(0, n_rows, BLOCK_ROWS)
    lows, highs = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)

    rows = _Rows(points, order, of_row, scale * scale)

    def compare(top: int, first: int) -> None:
        tile = left[top : top + BLOCK_ROWS] @ right[first : first + BLOCK_ROWS].T
        _check_tile(tile, top, first, rows, bounds, found)

    for top in starts.tolist():
        compare(top, top)
    reach = np.maximum.reduceat(found.distances, starts)
    for block, top in enumerate(starts.tolist()):
        steps = np.maximum(lows[:block] - highs[block], lows[block] - highs[:block]).clip(0)
        floors = NEARLY * np.einsum("ij,ij->i", steps, steps)
        for other in floors.argsort().tolist():
            if floors[other] <= max(reach[block], reach[other]):
                compare(other * BLOCK_ROWS, top)
                reach[block] = found.distances[top : top + BLOCK_ROWS].max()
                reach[other] = found.distances[other * BLOCK_ROWS :][:BLOCK_ROWS].max()
    found.distances[order] = found.distances.copy()
    return found


def _nearby_rows_together(points: Matrix) -> Integers:
    """Halve the rows along their most varied column, again and again, down to single blocks."""
    order, pending = np.arange(len(points)), [(0, len(points))]
    while pending:
        start, stop = pending.pop()
        if (n_blocks := -(-(stop - start) // BLOCK_ROWS)) > 1:
            rows, half = order[start:stop], n_blocks // 2 * BLOCK_ROWS
            column = points[rows[:: len(rows) // 64]].var(axis=0).argmax()
            rows[:] = rows[points[rows, column].argpartition(half)]
            pending += [(start, start + half), (start + half, stop)]
    return order


@kernel
def _check_tile(
    tile: NDArray[Any], top: int, first: int, rows: _Rows, bounds: NDArray[Any], found: Shortlists
) -> None:
    """Measure each pair whose lower bound could make either row the other's nearest.

    `counts` and `shortlists` number the rows as the table does, and the rest by place in `order`.
    """
    (points, order, of_row, scale), (distances, counts, shortlists) = rows, found
    for i in range(len(tile)):
        a = top + i
        for start in range(max(a + 1 - first, 0), tile.shape[1], CHUNK):
            stop = min(start + CHUNK, tile.shape[1])
            own, n_close = bounds[a], np.int32(0)
            for j in range(start, stop):
                low = tile[i, np.uint64(j)]
                n_close = np.int32(n_close | (low <= own) | (low <= bounds[np.uint64(first + j)]))
            if not n_close:
                continue
            for j in range(start, stop):
                low, b = tile[i, np.uint64(j)], first + j
                if (low > bounds[a]) & (low > bounds[np.uint64(b)]) or of_row[a] == of_row[b]:
                    continue
                distance = squared_distance(points, a, b)
                for one, other in ((a, b), (b, a)):
                    row = order[one]
                    if distance < distances[one]:
                        distances[one], counts[row], bounds[one] = distance, 0, distance * scale
                    if distance == distances[one]:
                        tied = order[other]
                        if counts[row] and tied < shortlists[row, 0]:  # The first row leads.
                            shortlists[row, 0], tied = tied, shortlists[row, 0]
                        if counts[row] < SHORTLIST_LENGTH:
                            shortlists[row, counts[row]] = tied
                        counts[row] += 1
