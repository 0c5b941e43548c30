"""Statistics of single columns, which leave missing cells out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector, read_only
from metafeatures.dataset import Dataset
from metafeatures.dataset.views import indicator_codes, numeric_view
from metafeatures.shared.memo import shared
from metafeatures.shared.sparse_columns import SparseColumns
from metafeatures.shared.univariate import (
    Moments,
    Quartiles,
    deviations,
    moments,
    rounding_noise,
    sorted_quartiles,
)

CELLS_PER_BLOCK = 1 << 16
MAX_DENSE_LEVEL_CELLS = 1 << 18


class Block(NamedTuple):
    """Columns that have equally many observed values, and so make a full matrix."""

    positions: Integers
    ordered: Matrix


class MissingCounts(NamedTuple):
    by_column: Vector
    by_row: Vector


class View(NamedTuple):
    """The numeric view: its dense columns in sorted blocks, and then any that are mostly 0."""

    blocks: tuple[Block, ...]
    n_dense: int
    sparse: SparseColumns | None


def per_column(
    data: Dataset, statistic: Callable[[Matrix], Any], *, first_rows: int | None = None
) -> Vector:
    """A statistic of the observed values in each column of the numeric view; NaN if there is none.

    `statistic` is handed a few sorted columns at a time, and returns a number for each.
    """
    n_rows = min(first_rows or data.n_rows, data.n_rows)

    def of_sparse(columns: SparseColumns) -> Vector:
        blocks = columns.sorted_blocks(max(1, CELLS_PER_BLOCK // n_rows))
        return _fill(np.full(len(columns.counts), np.nan), blocks, statistic)

    return _describe(_view(data, n_rows), (), statistic, of_sparse)


@shared
def column_quartiles(data: Dataset) -> Quartiles:
    """The five-number summary of each column of the numeric view."""
    view = _view(data, data.n_rows)
    return Quartiles(*_describe(view, (5,), sorted_quartiles, SparseColumns.quartiles))


@shared
def column_moments(data: Dataset) -> Moments:
    """The shape of each column of the numeric view, for its `skewness()` and `kurtosis()`."""
    return Moments(*_describe(_view(data, data.n_rows), (3,), moments, SparseColumns.moments))


@shared
def column_variances(data: Dataset, ddof: int = 1) -> Vector:
    """The variance of each column of the numeric view."""

    def variances(ordered: Matrix) -> Any:
        divisor = len(ordered) - ddof if len(ordered) > ddof else np.nan
        return np.square(deviations(ordered)).sum(axis=0) / divisor

    return _describe(_view(data, data.n_rows), (), variances, lambda part: part.variances(ddof))


@shared
def distinct_counts(data: Dataset) -> Vector:
    """The number of distinct observed values in each raw column."""
    if data.sparse is not None and (columns := _view(data, data.n_rows).sparse):
        return columns.distinct_counts()
    table, forgives = data.table, not data.keep_order
    numeric = _fill(
        np.zeros(table.numbers.shape[1]),
        _sorted_blocks(table.numbers),
        lambda ordered: (
            1 + (ordered[1:] - ordered[:-1] > forgives * rounding_noise(ordered)).sum(axis=0)
        ),
    )
    return _in_table_order(data, numeric, [len(levels) for levels in table.levels])


@shared
def missing_counts(data: Dataset) -> MissingCounts:
    """The number of missing cells in each raw column (`by_column`) and in each row (`by_row`)."""
    if not data.has_missing:
        return MissingCounts(np.zeros(data.n_columns), np.zeros(data.n_rows))
    numbers, codes = np.isnan(data.table.numbers), data.table.codes < 0
    by_column = _in_table_order(data, numbers.sum(axis=0), codes.sum(axis=0))
    return MissingCounts(by_column, numbers.sum(axis=1, dtype=float) + codes.sum(axis=1))


def _in_table_order(data: Dataset, numeric: Any, categorical: Any) -> Vector:
    merged = np.empty(data.n_columns)
    merged[~data.is_categorical] = numeric
    merged[data.is_categorical] = categorical
    return merged


@shared
def _view(data: Dataset, n_rows: int) -> View:
    """Of the first `n_rows` rows."""
    if data.sparse is not None:
        cells = data.sparse if n_rows == data.n_rows else data.sparse[:n_rows]
        counts = np.full(data.n_columns, n_rows)
        return View((), 0, SparseColumns(cells.data, np.diff(cells.indptr), counts))
    table, encoding, as_pymfe = data.pooled, data.encoding, data.keep_order
    n_level_cells = data.n_rows * sum(map(len, table.levels))
    if n_level_cells <= MAX_DENSE_LEVEL_CELLS or encoding.rescale or not encoding.indicators:
        numbers, levels = data.numeric_observed, None
    else:
        plain = replace(encoding, indicators=None)
        numbers = numeric_view(table, plain, fill=False, as_pymfe=as_pymfe)
        shown = indicator_codes(table, encoding, fill=False, as_pymfe=as_pymfe)
        levels = _indicators(table.codes[:n_rows], shown)
    return View(tuple(_sorted_blocks(numbers[:n_rows])), numbers.shape[1], levels)


def _indicators(codes: Integers, shown: list[Integers]) -> SparseColumns:
    """The 0/1 columns of the `shown` levels of each column of codes."""
    sizes, counts = [], []
    for column, levels in zip(codes.T, shown, strict=True):
        tally = np.bincount(column + 1, minlength=levels.max(initial=0) + 2)
        sizes.append(tally[levels + 1])
        counts.append(np.full(len(levels), len(column) - tally[0]))
    n_ones = np.concatenate(sizes)
    return SparseColumns(np.ones(n_ones.sum()), n_ones, np.concatenate(counts))


def _describe(
    view: View,
    shape: tuple[int, ...],
    of_dense: Callable[[Matrix], Any],
    of_sparse: Callable[[SparseColumns], Any],
) -> Matrix:
    """Numbers of this `shape` for each column, along a last axis."""
    found = _fill(np.full((*shape, view.n_dense), np.nan), view.blocks, of_dense)
    return np.concatenate([found, of_sparse(view.sparse)], axis=-1) if view.sparse else found


def _sorted_blocks(columns: Matrix) -> Iterator[Block]:
    """Blocks are small, so that a statistic's temporary arrays stay in the processor's cache."""
    n_rows = len(columns)
    counts = n_rows - np.isnan(columns).sum(axis=0)
    step = max(1, CELLS_PER_BLOCK // n_rows)
    for count in set(counts.tolist()) - {0}:
        alike = np.flatnonzero(counts == count)
        for start in range(0, len(alike), step):
            positions = alike[start : start + step]
            chosen = columns.T[positions]
            chosen.sort()
            yield read_only(Block(positions, chosen.T[:count]))


def _fill(
    found: Matrix, blocks: Iterable[tuple[Integers, Matrix]], statistic: Callable[[Matrix], Any]
) -> Matrix:
    with np.errstate(divide="ignore", invalid="ignore"):
        for positions, ordered in blocks:
            found[..., positions] = statistic(ordered)
    return found
