"""Each row's nearest neighbour outside its fold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.shared.kernels import kernel
from metafeatures.shared.landmarks.folds import Folds
from metafeatures.shared.landmarks.kd_tree import Shortlists, search, squared_distance
from metafeatures.shared.landmarks.scores import Predictions

MAX_TREE_COLUMNS = 4
SHORTLIST_LENGTH = 16
BLOCK_ROWS, CHUNK = 256, 64
NEARLY = 1 - 1e-9


def nearest_neighbour(folds: Folds, columns: Integers | None = None) -> Predictions:
    """Euclidean 1-NN: on all columns, or in each fold on its entry of `columns` alone.

    Of rows at the same distance, the one that scikit-learn's k-d tree meets first is taken.
    """
    X, target, of_row = folds.data.numeric, folds.data.target, folds.of_row
    points = np.array(X if columns is None else X[:, :0], order="C")
    nearest, unsettled = np.zeros(len(X), np.int64), np.ones(len(X), bool)
    known = Shortlists(np.full(len(X), np.inf), np.zeros(len(X), np.int64), nearest[:, None])
    if columns is None and X.shape[1] > MAX_TREE_COLUMNS:
        # A tree prunes little among many columns, so it is left only the ties that matter.
        known = _shortlists(points, of_row)
        nearest[:] = known.rows[:, 0]
        tied, unsettled = np.flatnonzero(known.counts > 1), known.counts > SHORTLIST_LENGTH
        listed = np.arange(SHORTLIST_LENGTH) < known.counts[tied, None]
        unsettled[tied] |= (listed & (target[known.rows[tied]] != target[nearest[tied], None])).any(
            1
        )
    elif columns is not None:
        for column in set(columns.tolist()):
            adjacent, is_tied = _adjacent(X[:, column], of_row)
            uses_it = columns[of_row] == column
            nearest[uses_it], unsettled[uses_it] = adjacent[uses_it], is_tied[uses_it]

    def settle(fold: int) -> None:
        queries = np.flatnonzero(unsettled & (of_row == fold))
        if len(queries):
            seen = points if columns is None else X[:, columns[fold], None].copy()
            search(seen, np.flatnonzero(of_row != fold), queries, known, nearest)

    if unsettled.any():
        folds.map(settle)
    return Predictions(target[nearest])


def _adjacent(values: Vector, of_row: Integers) -> tuple[Integers, Mask]:
    """Along one column, the nearest row of another fold, and whether others may be as near."""
    order = values.argsort()
    line = np.concatenate([[-np.inf] * 2, values[order], [np.inf] * 2])
    # The candidates stand just outside each run of rows from one fold.
    edges = np.flatnonzero(np.diff(of_row[order], prepend=-1, append=-1))
    below, above = edges[:-1].repeat(np.diff(edges)) + 1, edges[1:].repeat(np.diff(edges)) + 2
    beyond_below, to_below, to_above, beyond_above = (
        (line[places] - line[2:-2]) ** 2 for places in (below - 1, below, above, above + 1)
    )
    nearest, is_tied = np.empty_like(order), np.empty(len(order), bool)
    nearest[order] = order.take(np.where(to_below < to_above, below, above) - 2, mode="clip")
    runner_up = np.minimum(np.maximum(to_below, to_above), np.minimum(beyond_below, beyond_above))
    is_tied[order] = np.minimum(to_below, to_above) == runner_up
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

    def compare(top: int, first: int) -> None:
        tile = left[top : top + BLOCK_ROWS] @ right[first : first + BLOCK_ROWS].T
        _check_tile(tile, top, first, order, of_row, points, scale * scale, bounds, *found)

    for top in starts.tolist():
        compare(top, top)
    reach = np.maximum.reduceat(found.distances, starts)
    for block, top in enumerate(starts.tolist()):
        gaps = np.maximum(lows[:block] - highs[block], lows[block] - highs[:block]).clip(0)
        floors = NEARLY * np.einsum("ij,ij->i", gaps, gaps)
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
    tile: NDArray[Any],
    top: int,
    first: int,
    order: Integers,
    of_row: Integers,
    points: Matrix,
    scale: float,
    bounds: NDArray[Any],
    distances: Vector,
    counts: Integers,
    shortlists: Integers,
) -> None:
    """Measure each pair whose lower bound could make either row the other's nearest.

    `counts` and `shortlists` number the rows as the table does, and the rest by place in `order`.
    """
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
                        if counts[row] < SHORTLIST_LENGTH:
                            shortlists[row, counts[row]] = order[other]
                        counts[row] += 1
