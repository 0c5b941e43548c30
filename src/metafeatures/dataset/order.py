"""Put a table's rows and columns in an order that depends on its content alone.

Each cell gets a mark that is the same in any units. Columns are told apart by their marks, and
then by the rows that those marks share, as in the colour refinement of a graph. Rows are sorted
by a weighted sum of their marks. No step hashes a number, so rounding moves neither order.
"""

from typing import Any, NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.dataset.columns import Table
from metafeatures.dataset.target import Target
from metafeatures.threads import column_slices, map_in_threads

TOLERANCE = 1e-6
"""Signatures that are closer than this differ only by rounding."""
ROUNDING = 1e-10
CRUSHED = 1e-4
MISSING_MARK = -0.7390851332
TARGET_WEIGHT = 2.718281828459045
MAX_ROUNDS = 64
SHUFFLE_SEED = 2_718_281_828
CELLS_PER_BLOCK = 1 << 16


class Order(NamedTuple):
    rows: Integers
    columns: Integers
    has_repeats: bool
    """Whether some rows may be equal, but for rounding."""


class _Marks(NamedTuple):
    columns: Any
    """A row for each column: the numeric ones, then the categorical ones. It may be sparse."""
    offsets: Vector
    """What each column's marks lack, so that a sparse table's zeros stay zeros."""
    target: Vector
    units: Matrix
    """Each column's least value and range, which settle only what nothing else can."""

    def of_rows(self, weights: Vector) -> Vector:
        return np.asarray(
            weights @ self.columns + weights @ self.offsets + TARGET_WEIGHT * self.target
        )

    def of_columns(self, weights: Vector) -> Vector:
        sums = self.columns @ weights + self.offsets * weights.sum()
        return np.asarray(sums / np.sqrt(len(weights)))


def canonical_order(table: Table, target: Target, sparse: Any, n_jobs: int | None) -> Order:
    """The same rows and columns come first, whatever their order, names, units and origins.

    `sparse` holds the cells, if the table does not.
    """
    marks = _mark(table, target, n_jobs) if sparse is None else _mark_sparse(sparse, target)
    ranked = _rank_columns(marks, table)
    scores = _row_scores(marks, ranked)
    rows = scores.argsort()
    steps = np.diff(scores[rows])
    tied, close = np.flatnonzero(steps == 0), np.flatnonzero(steps < ROUNDING)
    has_repeats = len(tied) > 0 or _any_alike(marks, rows[close], rows[close + 1])
    del marks
    # Rows that tie are equal, unless an extreme value has drowned their differences.
    if len(tied):
        pairs = rows[tied], rows[tied + 1]
        columns = [*_columns(table, sparse, ranked, pairs), target.values]
        if unequal := [
            c for c in columns if not np.array_equal(c[pairs[0]], c[pairs[1]], equal_nan=True)
        ]:
            rows = np.lexsort((*unequal, scores))
    positions = np.argsort(table.is_categorical, kind="stable")
    # The legacy generator's stream is frozen, so this shuffle is the same in every NumPy.
    shuffle = np.random.RandomState(SHUFFLE_SEED).permutation(len(rows))
    return Order(rows[shuffle], positions[ranked], has_repeats)


def _mark(table: Table, target: Target, n_jobs: int | None) -> _Marks:
    n_rows, n_numeric = table.numbers.shape
    marks, units = np.empty((len(table.names) + 1, n_rows)), np.zeros((2, len(table.names)))

    def scale(block: slice) -> None:
        units[:, block] = _scale(table.numbers.T[block], marks[block])

    map_in_threads(scale, column_slices(n_rows, n_numeric), n_jobs)
    coded = list(table.codes.T)
    if target.task == "classification":
        coded.append(target.values)
    else:
        _scale(target.values[None], marks[-1:])

    level_marks = marks[n_numeric : n_numeric + len(coded)]
    for mark, codes in zip(level_marks, coded, strict=True):
        mark[:] = _level_shares(codes)
    if coded:
        scores = marks[:-1].sum(axis=0) + TARGET_WEIGHT * marks[-1]
        probe = _probe(scores, 0)
        for mark, codes in zip(level_marks, coded, strict=True):
            mark[:] = _level_marks(codes, probe)
    return _Marks(marks[:-1], np.zeros(len(table.names)), marks[-1], units)


def _mark_sparse(matrix: Any, target: Target) -> _Marks:
    least, greatest = (side.toarray().ravel() / 2 for side in (matrix.min(0), matrix.max(0)))
    spans = np.where(greatest > least, greatest - least, 1)
    columns = matrix.T.copy()
    columns.data = columns.data / 2 / spans.repeat(np.diff(columns.indptr))
    marks = _Marks(
        columns, -least / spans, np.empty(matrix.shape[0]), np.array([least, greatest - least])
    )
    if target.task == "classification":
        marks.target[:] = _level_shares(target.values)
        marks.target[:] = _level_marks(target.values, _probe(marks.of_rows(np.ones(len(spans))), 0))
    else:
        _scale(target.values[None], marks.target[None])
    return marks


def _level_shares(codes: Integers) -> Vector:
    return (np.bincount(codes + 1) / len(codes))[codes + 1]


def _level_marks(codes: Integers, probe: Vector) -> Vector:
    """A level's name is no part of the content: it is known by its count and by its rows."""
    colours = _split(np.bincount(codes + 1)[1:], np.bincount(codes + 1, probe)[1:])
    places = colours.argsort(kind="stable").argsort()
    return np.append(np.sqrt(places / max(1, len(places))), MISSING_MARK)[codes]


def _scale(columns: Matrix, out: Matrix) -> tuple[Vector, Vector]:
    """Write each column, run from 0 to 1, into `out`. Halves keep the range from overflowing."""
    least = np.fmin.reduce(columns, axis=1) / 2
    spans = np.fmax.reduce(columns, axis=1) / 2 - least
    np.multiply(columns, 0.5, out=out)
    out -= least[:, None]
    out /= np.where(spans > 0, spans, 1)[:, None]
    np.copyto(out, MISSING_MARK, where=np.isnan(out))
    return np.nan_to_num(least), np.nan_to_num(spans)


def _rank_columns(marks: _Marks, table: Table) -> Integers:
    n_columns, n_rows = marks.columns.shape
    colours = _split(np.sort(table.is_categorical), marks.columns.mean(axis=1) + marks.offsets)
    duplicates = None
    for round_number in range(1, MAX_ROUNDS):
        if colours.max() == n_columns - 1:
            break
        scores = marks.of_rows(_weights(n_columns)[colours])
        finer = _split(colours, marks.of_columns(_probe(scores, round_number)))
        if finer.max() == colours.max():
            if duplicates is None:
                was_crushed = _spread_out(marks, table.numbers, np.bincount(colours)[colours] > 1)
                duplicates = marks.of_columns(_weights(n_rows))
                if was_crushed:
                    continue
            # What is left is duplicates, whose order is no matter, and columns that a symmetry of
            # the table swaps, as in a factorial design. Any one of those may be put first.
            kinds = _split(colours, duplicates)
            kinds_in_colour = np.bincount(colours[np.unique(kinds, return_index=True)[1]])
            ranked = np.lexsort((*marks.units, colours))
            symmetric = ranked[kinds_in_colour[colours[ranked]] > 1]
            if not len(symmetric):
                break
            finer = _split(colours, (kinds != kinds[symmetric[0]]).astype(float))
        colours = finer
    return np.lexsort((*marks.units, colours))


def _spread_out(marks: _Marks, numbers: Matrix, tied: Mask) -> bool:
    """Mark by rank the tied columns whose values an extreme one crushes together, if any."""
    found = False
    for j in np.flatnonzero(tied[: numbers.shape[1]]):
        known = ~np.isnan(numbers[:, j])
        values, ranks = np.unique(numbers[known, j], return_inverse=True)
        quarter = len(values) // 4
        if quarter and values[-1 - quarter] - values[quarter] < CRUSHED * marks.units[1, j]:
            marks.columns[j, known], found = ranks / len(values), True
    return found


def _split(colours: Integers | Mask, signatures: Vector | Integers) -> Integers:
    """Number from 0 the groups that agree in colour and, but for rounding, in signature."""
    order = np.lexsort((signatures, colours))
    colours, signatures = colours[order], signatures[order]
    is_new = np.zeros(len(order), bool)
    is_new[1:] = (colours[1:] != colours[:-1]) | (signatures[1:] - signatures[:-1] > TOLERANCE)
    finer = np.empty_like(order)
    finer[order] = is_new.cumsum()
    return finer


def _probe(scores: Vector, round_number: int) -> Vector:
    """A weight for each row: erratic enough to tell rows apart, yet smooth under rounding."""
    return np.asarray(np.sin((3 + np.sqrt(round_number)) * scores + 1))


def _weights(size: int) -> Vector:
    """Fixed numbers from 0.5 to 1.5, of which no two sums are alike."""
    return np.random.RandomState(SHUFFLE_SEED).uniform(0.5, 1.5, size)


def _row_scores(marks: _Marks, ranked: Integers) -> Vector:
    """Added column by column, as a matrix product rounds a row by where it stands."""
    scores, weights = TARGET_WEIGHT * marks.target, _weights(len(ranked))
    if not isinstance(marks.columns, np.ndarray):
        return np.asarray(scores + weights @ marks.columns[ranked])
    step = max(1, CELLS_PER_BLOCK // len(scores))
    for start in range(0, len(ranked), step):
        block = marks.columns[ranked[start : start + step]]
        block *= weights[start : start + step, None]
        scores += block.sum(axis=0)
    return scores


def _any_alike(marks: _Marks, first: Integers, second: Integers) -> bool:
    differences = abs(marks.columns[:, first] - marks.columns[:, second]).sum(axis=0)
    return bool((differences < ROUNDING).any())


def _columns(
    table: Table, sparse: Any, ranked: Integers, pairs: tuple[Integers, Integers]
) -> list[Any]:
    """The columns in order; of a sparse table, only those in which a pair of rows differs."""
    if sparse is None:
        cells = [*table.numbers.T, *table.codes.T]
        return [cells[j] for j in ranked]
    by_row = sparse.tocsr()
    differing = (by_row[pairs[0]] != by_row[pairs[1]]).indices
    return list(sparse[:, ranked[np.isin(ranked, differing)]].toarray().T)
