"""Turn a table of mixed columns into all numbers, or into all codes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector, sorted_quantiles
from metafeatures.dataset.columns import Levels, Table, compact
from metafeatures.errors import unknown_name
from metafeatures.limits import check_shape

Indicators: TypeAlias = Literal["first-full", "drop-first", "full"]


@dataclass(frozen=True)
class Encoding:
    """How the numeric and categorical views are made."""

    indicators: Indicators | None = "first-full"
    """Which 0/1 columns stand for a categorical column in the numeric view. `first-full` keeps
    every level of the first such column, and drops the first level, as text, of each later one.
    None leaves categorical columns out."""
    bin_numbers: bool = True
    """Whether numeric columns join the categorical view."""
    max_levels: int | None = 100
    """A column with more levels keeps its commonest, and pools the rest as one last level."""
    rescale: Callable[[Matrix], Matrix] | None = None
    """Applied last to the numeric view."""

    def __post_init__(self) -> None:
        if self.indicators not in (None, *get_args(Indicators)):
            raise unknown_name("encoding", self.indicators, get_args(Indicators))


def pool_levels(table: Table, max_levels: int | None) -> Table:
    """The table with at most `max_levels` levels in each column."""
    if max_levels is None or all(len(levels) <= max_levels for levels in table.levels):
        return table
    codes, pooled = table.codes.copy(order="F"), list(table.levels)
    for position, (column, levels) in enumerate(zip(codes.T, table.levels, strict=True)):
        if len(levels) > max_levels:
            counts = np.bincount(column + 1)[1:]
            common = np.sort(np.argsort(-counts, kind="stable")[: max_levels - 1])
            new_codes = np.append(np.full(len(levels), len(common)), -1)
            new_codes[common] = np.arange(len(common))
            column[:] = new_codes[column]
            pooled[position] = np.append(levels[common], np.array(["(other)"], object))
    return table._replace(codes=codes, levels=tuple(pooled))


def numeric_view(table: Table, encoding: Encoding, *, fill: bool) -> Matrix:
    """Numeric columns, then indicators. Gaps are NaN, or else medians and a level of their own."""
    view = _fill_medians(table.numbers) if fill else table.numbers
    if encoding.indicators is not None and table.levels:
        shown = [
            _shown_codes(codes, levels, encoding.indicators, first=position == 0, with_gaps=fill)
            for position, (codes, levels) in enumerate(
                zip(table.codes.T, table.levels, strict=True)
            )
        ]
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


def categorical_view(table: Table, encoding: Encoding) -> Integers:
    """Categorical columns, then numeric ones in equal-frequency bins. A gap is -1."""
    if not encoding.bin_numbers:
        return table.codes
    n_rows, n_numeric = table.numbers.shape
    n_bins = int(n_rows ** (1 / 3))
    ordered = np.sort(table.numbers, axis=0)
    counts = n_rows - np.isnan(ordered).sum(axis=0)
    edges = sorted_quantiles(ordered, counts, np.linspace(0, 1, n_bins + 1)[1:])
    columns = np.empty((len(table.levels) + n_numeric, n_rows), np.int32)
    columns[: len(table.levels)] = table.codes.T
    for j, codes in enumerate(columns[len(table.levels) :]):
        codes[:] = _bin(table.numbers[:, j], ordered[: counts[j], j], edges[:, j])
    return columns.T


def _bin(column: Vector, ordered: Vector, edges: Vector) -> Integers:
    n_bins = len(edges)
    if n_bins > 1 and edges[0] == edges[-1]:
        # The maximum fills every quantile, and one bin would hide all the other values.
        values = np.unique(ordered)
        edges = values if len(values) <= n_bins else values[-2:]
    codes = np.searchsorted(edges, column)
    if len(ordered) < len(column):
        codes[np.isnan(column)] = -1
    return compact(codes, n_bins)[0]


def _fill_medians(numbers: Matrix) -> Matrix:
    gaps = np.isnan(numbers)
    if not gaps.any():
        return numbers
    counts = len(numbers) - gaps.sum(axis=0)
    medians = sorted_quantiles(np.sort(numbers, axis=0), counts, np.array([0.5]))
    return np.asfortranarray(np.where(gaps, np.nan_to_num(medians), numbers))


def _shown_codes(
    codes: Integers, levels: Levels, indicators: Indicators, *, first: bool, with_gaps: bool
) -> Integers:
    shown = np.arange(len(levels))
    if indicators == "first-full":
        shown = np.argsort([str(level) for level in levels], kind="stable")
    if with_gaps and codes.min() < 0:
        shown = np.append(shown, -1)
    keeps_all = indicators == "full" or (indicators == "first-full" and first)
    return shown if keeps_all else shown[1:]
