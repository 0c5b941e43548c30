"""Find the predictors that give the target away: the target itself, and the number of the row."""

import re
from collections.abc import Container, Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Vector
from metafeatures.dataset.columns import Table
from metafeatures.dataset.target import Target

FEWEST_ROWS = 10
"""Fewer rows can match the target, or all differ, by chance."""
SCREENED_ROWS = 64
IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|idx|key|no|nr)|id .*|(data |row |record |case |sample |serial |obs )?(num(ber)?|#)"
    r"|index|index level \d|level 0|row ?(names?|id|num)?|record|case|sample|serial|obs|instance"
    r"|unnamed( \d+)*|"
)


class Leak(NamedTuple):
    position: int
    reason: str
    is_certain: bool
    """If not, it may be an honest predictor, such as the day of a series."""


def find_leaks(table: Table, target: Target, name: Hashable, trusted: Container[Any]) -> list[Leak]:
    """The columns that no model should learn from. `name` is the target's own."""
    found = {leak.position: leak for leak in _row_numbers(table)}
    if target.task != "unsupervised":
        found |= {leak.position: leak for leak in _targets(table, target, name)}
    return [leak for at, leak in sorted(found.items()) if table.names[at] not in trusted]


def _row_numbers(table: Table) -> Iterator[Leak]:
    """Whole numbers that all differ. Only a name can tell a row's number from a measured one."""
    n_rows = len(table.numbers)
    head = np.sort(table.numbers[:SCREENED_ROWS], axis=0)
    possible = (head == np.round(head)).all(axis=0) & (head[1:] != head[:-1]).all(axis=0)
    positions = np.flatnonzero(~table.is_categorical)
    for j in np.flatnonzero(possible & ~table.is_date & (n_rows >= FEWEST_ROWS)):
        column, name = table.numbers[:, j], table.names[positions[j]]
        is_named = isinstance(name, str) and IDENTIFIER_NAME.fullmatch(_words(name)) is not None
        counts_rows = column.min() in (0, 1) and np.ptp(column) == n_rows - 1
        is_whole = (column == np.round(column)).all()
        if (is_named or counts_rows) and is_whole and np.diff(np.sort(column)).all():
            yield Leak(int(positions[j]), "it numbers the rows", is_named)


def _words(name: str) -> str:
    """`PassengerId` as `passenger id`, and `Unnamed: 0` as `unnamed 0`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def _targets(table: Table, target: Target, name: Hashable) -> Iterator[Leak]:
    """Columns that are the target, or a recoding of it, which a rule without noise also gives."""
    parts: list[tuple[NDArray[Any], Integers]] = [
        (table.numbers, np.flatnonzero(~table.is_categorical)),
        (table.codes, np.flatnonzero(table.is_categorical)),
    ]
    for columns, positions in parts:
        anchors, recoded = _recodings(columns, target)
        for j in recoded:
            at, cells = int(positions[j]), columns[anchors, j]
            labels = target.classes if len(target.classes) else target.values[anchors]
            if table.is_categorical[at]:
                cells = np.append(table.levels[j], np.nan)[cells]
            is_equal = all(a == b or str(a) == str(b) for a, b in zip(cells, labels, strict=True))
            is_named = isinstance(name, str) and name == table.names[at]
            if (is_equal and is_named) or _varies_enough(target.values):
                reason = "it is the target" if is_equal else "it is the target in other terms"
                yield Leak(at, reason, is_equal)


def _recodings(columns: NDArray[Any], target: Target) -> tuple[Integers, Integers]:
    """The rows that fix a recoding, and the columns that follow theirs in every other row."""
    y = target.values
    if target.task == "classification":
        anchors = np.empty(len(target.classes), np.intp)
        anchors[y] = np.arange(len(y))
    else:
        anchors = np.array([y.argmin(), y.argmax()])

    def follow(chosen: NDArray[Any], fixed: NDArray[Any], y: Vector) -> Mask:
        if target.task == "classification":
            return np.asarray((chosen == fixed[y.astype(np.intp)]).all(axis=0))
        low, high = target.values[anchors]
        line = fixed[0] + ((y - low) / (high - low))[:, None] * (fixed[1] - fixed[0])
        return np.asarray((abs(chosen - line) <= 1e-9 * abs(fixed[1] - fixed[0])).all(axis=0))

    with np.errstate(all="ignore"):
        head = slice(SCREENED_ROWS)
        possible = np.flatnonzero(follow(columns[head], columns[anchors], y[head]))
        found = [
            j
            for j in possible
            if len(pd.unique(columns[anchors, j])) == len(anchors) > 1
            and follow(columns[:, j, None], columns[anchors, j, None], y)[0]
        ]
    return anchors, np.array(found, np.intp)


def _varies_enough(values: Vector) -> bool:
    return bool(np.count_nonzero(values != np.sort(values)[len(values) // 2]) >= FEWEST_ROWS)
