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
TILE_ROWS, TILE_COLUMNS, CHUNK = 256, 512, 64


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
        listed = np.arange(SHORTLIST_LENGTH) < known.counts[:, None]
        unsettled = (listed & (target[known.rows] != target[nearest, None])).any(axis=1)
        unsettled |= known.counts > SHORTLIST_LENGTH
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
    """The nearest rows, exactly. Single-precision matrix products rule out nearly all pairs."""
    n_rows, n_columns = points.shape
    order = of_row.argsort(kind="stable")
    few = np.sort(points[:: 1 + n_rows // 16], axis=0)
    centred = points[order] - few[len(few) // 2]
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
    later = np.bincount(of_row).cumsum()[of_row[order]]  # Where the next fold starts.
    for top in range(0, n_rows, TILE_ROWS):
        for first in range(later[top], n_rows, TILE_COLUMNS):
            tile = left[top : top + TILE_ROWS] @ right[first : first + TILE_COLUMNS].T
            _check_tile(tile, top, first, later, order, points, scale * scale, bounds, *found)
    return found


@kernel
def _check_tile(
    tile: NDArray[Any],
    top: int,
    first: int,
    later: Integers,
    order: Integers,
    points: Matrix,
    scale: float,
    bounds: NDArray[Any],
    distances: Vector,
    counts: Integers,
    shortlists: Integers,
) -> None:
    """Measure each pair whose lower bound could make either row the other's nearest."""
    for i in range(len(tile)):
        a = top + i
        for start in range(max(later[a] - first, 0), tile.shape[1], CHUNK):
            stop = min(start + CHUNK, tile.shape[1])
            own, n_close = bounds[a], np.int32(0)
            for j in range(start, stop):
                low = tile[i, np.uint64(j)]
                n_close = np.int32(n_close | (low <= own) | (low <= bounds[np.uint64(first + j)]))
            if not n_close:
                continue
            for j in range(start, stop):
                low, b = tile[i, np.uint64(j)], first + j
                if (low > bounds[a]) & (low > bounds[np.uint64(b)]):
                    continue
                distance = squared_distance(points, order[a], order[b])
                for one, other in ((a, b), (b, a)):
                    row = order[one]
                    if distance < distances[row]:
                        distances[row], counts[row], bounds[one] = distance, 0, distance * scale
                    if distance == distances[row]:
                        if counts[row] < SHORTLIST_LENGTH:
                            shortlists[row, counts[row]] = order[other]
                        counts[row] += 1
