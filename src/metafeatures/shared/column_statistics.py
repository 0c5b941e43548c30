"""Statistics of single columns, which leave missing cells out."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector, read_only
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import quartiles, variance

CELLS_PER_BLOCK = 1 << 16


class Block(NamedTuple):
    """Columns that have equally many observed values, and so make a matrix without gaps."""

    positions: Integers
    ordered: Matrix


class Quartiles(NamedTuple):
    minimum: Vector
    lower: Vector
    median: Vector
    upper: Vector
    maximum: Vector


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
    return Quartiles(*_fill(found, _view_blocks(data), quartiles))


@shared
def column_variances(data: Dataset, ddof: int) -> Vector:
    """The variance of each column of the numeric view."""
    return per_column(data, lambda ordered: variance(ordered, ddof))


def require_numbers(data: Dataset) -> None:
    """Make the calling measure undefined where no raw column is numeric."""
    if data.table.is_categorical.all():
        raise Undefined("there is no numeric column")


@shared
def distinct_counts(data: Dataset) -> Vector:
    """The number of distinct observed values in each raw column."""
    table = data.table
    numeric = _fill(
        np.zeros(table.numbers.shape[1]),
        _sorted_blocks(table.numbers),
        lambda ordered: 1 + (ordered[1:] != ordered[:-1]).sum(axis=0),
    )
    return _in_table_order(data, numeric, [len(levels) for levels in table.levels])


@shared
def gap_counts(data: Dataset) -> Vector:
    """The number of missing cells in each raw column."""
    if not data.has_gaps:
        return np.zeros(data.n_columns)
    table = data.table
    return _in_table_order(data, np.isnan(table.numbers).sum(axis=0), (table.codes < 0).sum(axis=0))


@shared
def incomplete_row_count(data: Dataset) -> int:
    """The number of rows with a missing cell."""
    table = data.table
    return int((np.isnan(table.numbers).any(axis=1) | (table.codes < 0).any(axis=1)).sum())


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
