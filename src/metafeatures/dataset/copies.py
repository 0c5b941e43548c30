"""Tell copies of a row, which must share a fold, from rows that are equal by chance."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask
from metafeatures.dataset.columns import Table

EXCESS_OVER_CHANCE = 2.0
COMMON_SHARE, COMMON_COUNT = 0.02, 10
"""A row that is this common is part of the population, however it came to be repeated."""


def copy_groups(table: Table, target: NDArray[Any]) -> Integers:
    """A number for each row, from 0 in order of appearance, that only its copies share."""
    return group_copies([*table.numbers.T, target], list(table.codes.T))


def group_copies(values: Sequence[NDArray[Any]], levels: Sequence[NDArray[Any]] = ()) -> Integers:
    """`copy_groups` for columns of `values`, the target among them, and columns of `levels`.

    Chance that makes rows agree in every column also makes rows agree in all columns but one.
    Repeats are copies if there are over twice as many as those near misses account for.

    >>> group_copies([np.array([0.3, 1.7, 0.3, 2.2]), np.array([5.1, 4.0, 5.1, 6.3])]).tolist()
    [0, 1, 0, 2]
    >>> group_copies([np.array([0, 0, 1, 1] * 2), np.array([0, 1, 0, 1] * 2)]).tolist()
    [0, 1, 2, 3, 4, 5, 6, 7]
    """
    columns, rows = [*values, *levels], np.arange(len(values[0]))
    if not _any_repeat(columns):
        return rows
    hashes = np.zeros(len(rows), np.uint64)
    for position, column in enumerate(columns):
        hashes += _hashed(column, position)
    repeats = _counts(hashes)
    suspect = repeats < max(COMMON_COUNT, COMMON_SHARE * len(rows))
    by_chance = max(
        _expected_repeats(hashes, _hashed(column, j), repeats, suspect, is_level=j >= len(values))
        for j, column in enumerate(columns)
    )
    if (repeats[suspect] - 1).sum() <= EXCESS_OVER_CHANCE * by_chance:
        return rows
    return pd.factorize(np.where(suspect, pd.factorize(hashes)[0], -1 - rows))[0]


def _any_repeat(columns: Sequence[NDArray[Any]]) -> bool:
    """Drops each row as soon as it stands alone, so one measured column usually settles it."""
    rows = np.arange(len(columns[0]))
    hashes = np.zeros(len(rows), np.uint64)
    for position, column in enumerate(columns):
        hashes += _hashed(column[rows], position)
        repeated = _counts(hashes) > 1
        rows, hashes = rows[repeated], hashes[repeated]
        if not len(rows):
            return False
    return True


def _expected_repeats(
    hashes: Any, cells: NDArray[np.uint64], repeats: Integers, rows: Mask, *, is_level: bool
) -> float:
    """How many repeats `rows` would have, if this column were independent of the others."""
    near_misses, same_cell = _counts(hashes - cells) - repeats, _counts(cells)
    # That a row's own repeats hold a measurement is no sign that it is a likely one.
    agreeing = same_cell if is_level else same_cell - repeats
    return float((near_misses * agreeing / np.maximum(len(cells) - same_cell, 1))[rows].sum())


def _hashed(column: NDArray[Any], position: int) -> NDArray[np.uint64]:
    cells = column.astype(np.float64) + 0.0
    cells[np.isnan(cells)] = np.inf  # NaN has many bit patterns.
    return pd.util.hash_array(pd.util.hash_array(cells) + np.uint64(position))


def _counts(hashes: Any) -> Integers:
    codes = pd.factorize(hashes)[0]
    return np.bincount(codes)[codes]
