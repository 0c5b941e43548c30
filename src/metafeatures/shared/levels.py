"""The levels of the raw categorical columns: none pooled, and "missing" as a last one."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, Undefined
from metafeatures.shared.column_pairs import paired_columns
from metafeatures.shared.kernels import kernel
from metafeatures.shared.memo import shared


class Levels(NamedTuple):
    """All the columns' levels end to end, so that a measure needs no loop over columns."""

    counts: Integers
    """The rows of each level."""
    column: Integers
    """The column of each level."""
    is_missing: Mask
    sizes: Integers
    """The number of levels in each column."""
    starts: Integers
    """Where each column's levels begin."""

    def total(self, per_level: NDArray[Any]) -> Vector:
        """The sum over each column's levels."""
        return np.add.reduceat(per_level, self.starts, dtype=np.float64)


class CountGroups(NamedTuple):
    """The levels of a column that have equal counts, by column and then by count."""

    column: Integers
    level_count: Integers
    n_levels: Integers
    of_level: Integers
    """The group of each level."""


@shared
def level_codes(data: Dataset) -> Integers:
    """Each cell's level, from 0, with a row for each categorical column."""
    codes = data.table.codes.T
    missing = np.array([[len(levels)] for levels in _observed_levels(data)], np.int32)
    return np.ascontiguousarray(np.where(codes < 0, missing, codes), np.int32)


@shared
def column_levels(data: Dataset) -> Levels:
    """The levels of each categorical column."""
    counts = list(map(np.bincount, level_codes(data)))
    sizes = np.array(list(map(len, counts)))
    starts = sizes.cumsum() - sizes
    column = np.repeat(np.arange(len(sizes)), sizes)
    missing = starts + list(map(len, data.table.levels))
    is_missing = np.arange(len(column)) == missing[column]
    return Levels(np.concatenate(counts), column, is_missing, sizes, starts)


@shared
def count_groups(data: Dataset) -> CountGroups:
    """The levels that a count encoding cannot tell apart."""
    levels, base = column_levels(data), data.n_rows + 1
    keys, of_level, n_levels = np.unique(
        levels.column * base + levels.counts, return_inverse=True, return_counts=True
    )
    return CountGroups(keys // base, keys % base, n_levels, of_level)


@shared
def level_entropies(data: Dataset) -> Vector:
    """The entropy of each categorical column, in bits."""
    levels = column_levels(data)
    return levels.total(levels.counts / data.n_rows * np.log2(data.n_rows / levels.counts))


def rare_levels(data: Dataset, min_count: int) -> Mask:
    """Whether each level has fewer than `min_count` rows."""
    if min_count < 1:
        raise InputError(f"min_count must be positive, not {min_count!r}.")
    return column_levels(data).counts < min_count


@shared
def level_texts(data: Dataset) -> tuple[tuple[str, ...], ...]:
    """The observed levels of each categorical column, as text."""
    return tuple(tuple(map(str, levels)) for levels in _observed_levels(data))


@shared
def text_sizes(data: Dataset, size: Callable[[str], int]) -> Vector:
    """`size` of each level's text; 0 for "missing"."""
    levels = column_levels(data)
    sizes = np.zeros(len(levels.counts))
    sizes[~levels.is_missing] = [size(text) for texts in level_texts(data) for text in texts]
    return sizes


def cell_means(data: Dataset, per_level: Vector) -> Vector:
    """The mean of a property of levels over each column's observed cells."""
    levels = column_levels(data)
    weights = levels.counts * ~levels.is_missing
    return ratio(levels.total(weights * per_level), levels.total(weights))


def token_total(text: str) -> int:
    """The number of tokens, which white space separates."""
    return len(text.split())


def ratio(numerator: NDArray[Any], denominator: NDArray[Any]) -> Vector:
    """The quotients, with NaN where the denominator is not positive."""
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan))


def greatest_shared_information(data: Dataset, max_attr_num: int | None) -> Vector:
    """Each categorical column's greatest mutual information with another, in bits."""
    codes, levels, entropies = level_codes(data), column_levels(data), level_entropies(data)
    if len(codes) < 2:
        raise Undefined("there is only one categorical column")
    counts = np.arange(levels.counts.max() + 1)
    bits = counts / data.n_rows * np.log2(data.n_rows / np.maximum(counts, 1))
    greatest, pending = np.zeros(len(codes)), np.ones(len(codes), bool)
    tally = np.zeros(levels.sizes.max(), np.int64)
    for partner in paired_columns(data, len(codes), max_attr_num):
        pending[partner] = False
        others = np.flatnonzero(pending)
        order = np.argsort(codes[partner])
        ends = np.bincount(codes[partner]).cumsum()
        joint = np.zeros(len(others))
        _joint_entropies(codes, others, order, ends, bits, tally, joint)
        information = entropies[partner] + entropies[others] - joint
        greatest[others] = np.maximum(greatest[others], information)
        greatest[partner] = information.max(initial=greatest[partner])
    return greatest


def _observed_levels(data: Dataset) -> tuple[NDArray[np.object_], ...]:
    if not data.table.levels:
        raise Undefined("there is no categorical column")
    return data.table.levels


@kernel
def _joint_entropies(
    codes: Integers,
    others: Integers,
    order: Integers,
    ends: Integers,
    bits: Vector,
    tally: Integers,
    joint: Vector,
) -> None:
    """Tally one level of the partner at a time, so that no table of levels by levels is held."""
    met = np.empty(len(tally) + 1, np.uint32)
    for j in range(len(others)):
        column, start = codes[others[j]], 0
        for end in ends:
            n_met = 0
            for i in range(start, end):
                level = np.uint32(column[order[i]])
                met[n_met] = level
                n_met += tally[level] == 0
                tally[level] += 1
            for i in range(n_met):
                joint[j] += bits[tally[met[i]]]
                tally[met[i]] = 0
            start = end
