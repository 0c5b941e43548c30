"""Statistics of single columns, which leave missing cells out."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector, read_only
from metafeatures.dataset import Dataset
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import (
    Moments,
    Quartiles,
    deviations,
    moments,
    rounding_noise,
    sorted_quartiles,
)

CELLS_PER_BLOCK = 1 << 16


class Block(NamedTuple):
    """Columns that have equally many observed values, and so make a full matrix."""

    positions: Integers
    ordered: Matrix


class MissingCounts(NamedTuple):
    by_column: Vector
    by_row: Vector


def per_column(
    data: Dataset, statistic: Callable[[Matrix], Any], *, first_rows: int | None = None
) -> Vector:
    """A statistic of the observed values in each column of the numeric view; NaN if there is none.

    `statistic` is handed a few sorted columns at a time, and returns a number for each.
    """
    view = data.numeric_observed
    whole = first_rows is None or first_rows >= data.n_rows
    blocks = _view_blocks(data) if whole else _sorted_blocks(view[:first_rows])
    return _fill(np.full(view.shape[1], np.nan), blocks, statistic)


@shared
def column_quartiles(data: Dataset) -> Quartiles:
    """The five-number summary of each column of the numeric view."""
    found = np.full((5, data.numeric_observed.shape[1]), np.nan)
    return Quartiles(*_fill(found, _view_blocks(data), sorted_quartiles))


@shared
def column_moments(data: Dataset) -> Moments:
    """The shape of each column of the numeric view, for its `skewness()` and `kurtosis()`."""
    found = np.full((3, data.numeric_observed.shape[1]), np.nan)
    return Moments(*_fill(found, _view_blocks(data), moments))


@shared
def column_variances(data: Dataset, ddof: int = 1) -> Vector:
    """The variance of each column of the numeric view."""

    def variances(ordered: Matrix) -> Any:
        divisor = len(ordered) - ddof if len(ordered) > ddof else np.nan
        return np.square(deviations(ordered)).sum(axis=0) / divisor

    return per_column(data, variances)


@shared
def distinct_counts(data: Dataset) -> Vector:
    """The number of distinct observed values in each raw column."""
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
    merged[~data.table.is_categorical] = numeric
    merged[data.table.is_categorical] = categorical
    return merged


@shared
def _view_blocks(data: Dataset) -> tuple[Block, ...]:
    return tuple(_sorted_blocks(data.numeric_observed))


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


def _fill(found: Matrix, blocks: Iterable[Block], statistic: Callable[[Matrix], Any]) -> Matrix:
    with np.errstate(divide="ignore", invalid="ignore"):
        for positions, ordered in blocks:
            found[..., positions] = statistic(ordered)
    return found
