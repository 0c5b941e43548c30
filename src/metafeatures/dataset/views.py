"""Turn a table of mixed columns into all numbers, or into all codes."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Matrix, Vector, sorted_quantiles
from metafeatures.dataset.columns import Table, compact
from metafeatures.errors import InputError, unknown_name
from metafeatures.limits import MAX_LEVELS, check_shape
from metafeatures.threads import column_slices, map_in_threads

Indicators: TypeAlias = Literal["first-full", "drop-first", "full"]

GRID_SIZE = 1 << 14


@dataclass(frozen=True)
class Encoding:
    """How the numeric and categorical views are made."""

    indicators: Indicators | None = "first-full"
    """Which 0/1 columns stand for a categorical column in the numeric view. `first-full` keeps
    every level of the first such column, and drops one level of each later one: the commonest
    or, where the caller's order is kept, the first as text. None leaves categorical columns out."""
    bin_numbers: bool = True
    """Whether numeric columns join the categorical view."""
    max_levels: int | None = 100
    """A column with more levels keeps its commonest, and pools the rest as one last level."""
    rescale: Callable[[Matrix], Matrix] | None = None
    """Applied last to the numeric view."""

    def __post_init__(self) -> None:
        if self.indicators not in (None, *get_args(Indicators)):
            raise unknown_name("encoding", self.indicators, get_args(Indicators))


def select_columns(
    table: Table, positions: Integers, rows: Integers | None = None, n_jobs: int | None = 1
) -> Table:
    """The table of these columns, and with any `rows` in a new order, copied once."""
    is_categorical = table.is_categorical[positions]
    places = np.argsort(table.is_categorical, kind="stable").argsort()[positions]
    numeric, coded = places[~is_categorical], places[is_categorical] - table.numbers.shape[1]

    def gather(columns: NDArray[Any], chosen: Integers) -> NDArray[Any]:
        if rows is None:
            return columns.T[chosen].T
        gathered = np.empty((len(chosen), len(rows)), columns.dtype)

        def fill(block: slice) -> None:
            for j, column in zip(chosen[block].tolist(), gathered[block], strict=True):
                columns[:, j].take(rows, out=column, mode="clip")

        map_in_threads(fill, column_slices(len(rows), len(chosen)), n_jobs)
        return gathered.T

    return table._replace(
        names=tuple(table.names[position] for position in positions.tolist()),
        is_categorical=is_categorical,
        numbers=gather(table.numbers, numeric),
        codes=gather(table.codes, coded),
        levels=tuple(table.levels[j] for j in coded.tolist()),
        is_date=table.is_date[numeric],
    )


def pool_levels(table: Table, max_levels: int | None) -> Table:
    """The table with at most `max_levels` levels in each column."""
    for name, levels in zip(compress(table.names, table.is_categorical), table.levels, strict=True):
        if min(len(levels), max_levels or len(levels)) > MAX_LEVELS:
            raise InputError(
                f"Column {name!r} has {len(levels):,} levels; the limit is {MAX_LEVELS:,}. "
                "Drop it, or use metafeatures.extract, which pools rare levels."
            )
    if max_levels is None or all(len(levels) <= max_levels for levels in table.levels):
        return table
    codes, pooled = table.codes.copy(order="F"), list(table.levels)
    for position, (column, levels) in enumerate(zip(codes.T, table.levels, strict=True)):
        if len(levels) > max_levels:
            common = np.sort(_commonest_first(column, len(levels))[: max_levels - 1])
            new_codes = np.append(np.full(len(levels), len(common)), -1)
            new_codes[common] = np.arange(len(common))
            column[:] = new_codes[column]
            pooled[position] = np.append(levels[common], np.array(["(other)"], object))
    return table._replace(codes=codes, levels=tuple(pooled))


def indicator_codes(
    table: Table, encoding: Encoding, *, fill: bool, as_pymfe: bool
) -> list[Integers]:
    """For each categorical column, the levels that get a 0/1 column. "Missing" is -1."""
    if encoding.indicators is None:
        return []
    shown = []
    for position, (codes, levels) in enumerate(zip(table.codes.T, table.levels, strict=True)):
        if not as_pymfe:
            order = _commonest_first(codes, len(levels))
        elif encoding.indicators == "first-full":
            order = np.argsort([str(level) for level in levels], kind="stable")
        else:
            order = np.arange(len(levels))
        if fill and codes.min() < 0:
            order = np.append(order, -1)
        keeps_all = encoding.indicators in ("full", "first-full" if position == 0 else "full")
        shown.append(order if keeps_all else order[1:])
    return shown


def numeric_view(table: Table, encoding: Encoding, *, fill: bool, as_pymfe: bool) -> Matrix:
    """Numeric columns, then indicators. Missing cells are NaN, or else medians and a level."""
    view = _scale_dates(table)
    if fill:
        view = _fill_medians(view)
    if shown := indicator_codes(table, encoding, fill=fill, as_pymfe=as_pymfe):
        n_rows, start = view.shape
        width = start + sum(map(len, shown))
        check_shape(n_rows, width, "With a column for each level, the table")
        columns = np.empty((width, n_rows))
        columns[:start] = view.T
        for codes, wanted in zip(table.codes.T, shown, strict=True):
            block = columns[start : start + len(wanted)]
            block[:] = codes == wanted[:, None]
            if not fill:
                block[:, codes < 0] = np.nan
            start += len(wanted)
        view = columns.T
    if encoding.rescale is None or view.size == 0:
        return view
    return np.asfortranarray(encoding.rescale(view), dtype=np.float64)


def categorical_view(
    table: Table, encoding: Encoding, *, as_pymfe: bool, n_jobs: int | None
) -> Integers:
    """Categorical columns, then numeric ones in equal-frequency bins. A missing cell is -1."""
    if not encoding.bin_numbers:
        return table.codes
    n_rows, n_numeric = table.numbers.shape
    columns = np.empty((len(table.levels) + n_numeric, n_rows), np.int32)
    columns[: len(table.levels)] = table.codes.T
    binned = columns[len(table.levels) :]
    map_in_threads(
        lambda block: _bin_columns(table.numbers[:, block], binned[block], as_pymfe),
        column_slices(n_rows, n_numeric),
        n_jobs,
    )
    return columns.T


def _bin_columns(numbers: Matrix, out: Integers, as_pymfe: bool) -> None:
    n_rows = len(numbers)
    n_bins = int(n_rows ** (1 / 3))
    ordered = np.sort(numbers, axis=0)
    counts = n_rows - np.isnan(ordered).sum(axis=0)
    if as_pymfe:
        edges = sorted_quantiles(ordered, counts, np.linspace(0, 1, n_bins + 1)[1:])
    else:  # The cells just below those quantiles, since interpolation rounds by the units.
        places = np.arange(1, n_bins + 1)[:, None] * np.maximum(counts - 1, 0) // n_bins
        edges = np.take_along_axis(ordered, places, axis=0)
    for j, codes in enumerate(out):
        known = ordered[: counts[j], j]
        codes[:] = _bin(numbers[:, j], known, edges[:, j], 0 if as_pymfe else _slack(known))


def without_rounding(column: Vector) -> Vector:
    """The column with values that differ only by rounding made equal."""
    codes, values = pd.factorize(column, sort=True)
    is_new = np.diff(values, prepend=-np.inf) > _slack(values)
    return column if is_new.all() else np.append(values[is_new][is_new.cumsum() - 1], np.nan)[codes]


def _slack(ordered: Vector) -> float:
    """Values this close are one, as 0.1 + 0.2 and 0.3 would be in other units."""
    tenth = len(ordered) // 10
    return 1e-12 * float(ordered[-1 - tenth] - ordered[tenth]) if len(ordered) else 0


def _bin(column: Vector, ordered: Vector, edges: Vector, slack: float) -> Integers:
    n_bins = len(edges)
    if n_bins > 1 and edges[0] == edges[-1]:
        # The maximum fills every quantile, and one bin would hide all the other values.
        values = np.unique(ordered)
        edges = values if len(values) <= n_bins else values[-2:]
    codes = _count_below(edges + slack, column)
    if len(ordered) < len(column):
        codes[np.isnan(column)] = -1
    return compact(codes, n_bins)[0]


def _count_below(edges: Vector, column: Vector) -> Integers:
    """`searchsorted`. In a long column, a grid settles all the cells that are far from an edge."""
    low, high = edges[0], edges[max(len(edges) - 2, 0)]
    if len(column) < GRID_SIZE or not 1e-300 < float(high) - float(low) < 1e300:
        return edges.searchsorted(column)

    def on_grid(values: Vector) -> Integers:
        places = np.fmin(np.fmax(values, 2 * low - high), 2 * high - low) - (2 * low - high)
        return np.asarray((places * (GRID_SIZE / 4 / (high - low))).astype(np.intp))

    marked, places = on_grid(edges), on_grid(column)
    below = marked.searchsorted(np.arange(GRID_SIZE)).astype(np.int32)
    below[marked] = -1
    codes: Integers = below[places]
    near = np.flatnonzero(codes < 0)
    codes[near] = edges.searchsorted(column[near])
    return codes


def _fill_medians(numbers: Matrix) -> Matrix:
    missing = np.isnan(numbers)
    if not missing.any():
        return numbers
    counts = len(numbers) - missing.sum(axis=0)
    medians = sorted_quantiles(np.sort(numbers, axis=0), counts, np.array([0.5]))
    return np.asfortranarray(np.where(missing, np.nan_to_num(medians), numbers))


def _scale_dates(table: Table) -> Matrix:
    """Dates run from 0 to the narrowest range of another column, so that they swamp none."""
    if not table.is_date.any():
        return table.numbers
    least = np.fmin.reduce(table.numbers)
    spans = np.fmax.reduce(table.numbers) - least
    narrowest = spans[~table.is_date & (spans > 0)].min(initial=1)
    numbers = table.numbers.copy(order="F")
    for j in np.flatnonzero(table.is_date):
        numbers[:, j] = (numbers[:, j] - least[j]) / (spans[j] or 1) * narrowest
    return numbers


def _commonest_first(codes: Integers, n_levels: int) -> Integers:
    """The levels by falling count, and then by first row, so that their names do not matter."""
    first_rows = np.full(n_levels + 1, len(codes))
    np.minimum.at(first_rows, codes, np.arange(len(codes)))
    return np.lexsort((first_rows[:-1], -np.bincount(codes + 1, minlength=n_levels + 1)[1:]))
