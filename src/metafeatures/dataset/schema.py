"""The columns of a training table, by which new rows are read."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.cells import Cells, Spelling, clean
from metafeatures.cells.dates import parse_date
from metafeatures.cells.labels import fold
from metafeatures.cells.numerals import parse_number
from metafeatures.cells.spelling import FLAGS
from metafeatures.dataset.columns import (
    ColumnType,
    Numbers,
    plain_numbers,
    read_numbers,
    type_column,
)
from metafeatures.errors import InputError, unknown_name

MISSING_LEVEL = "<missing>"
PLAIN_NUMBERS = Spelling("number")
EXACT_DIGITS = 15


class Field(NamedTuple):
    """A column to learn from."""

    name: str
    position: int
    spelling: Spelling
    labels: tuple[str, ...] | None = None
    """The levels of a categorical column, in their order, as text. None for numbers and dates."""


class Schema:
    """A training table's columns, typed as `Dataset` types them, without identifiers or empty ones.

    Each cell of a new table is read on its own, so that no row's values depend on another row.

    >>> train = pd.DataFrame({"paid": [True, False], "day": pd.to_datetime(["1970-01-01"] * 2)})
    >>> Schema(train).read(pd.DataFrame({"day": ["2 Jan 1970"], "paid": [1], "remark": ["new"]}))
       paid      day
    0  True  86400.0
    """

    def __init__(self, frame: pd.DataFrame, types: Mapping[Any, ColumnType] | None = None) -> None:
        self.names = _names(frame)
        """Every column of the training table."""
        _refuse_repeats(self.names, self.names)
        types = types or {}
        plain = plain_numbers(frame, types)
        has_numbers = plain.copy()
        has_numbers[plain] = np.isfinite(_floats(frame, np.flatnonzero(plain))).any(axis=0)
        self.fields: list[Field] = []
        for position, name in enumerate(self.names):
            if plain[position]:
                if has_numbers[position]:
                    self.fields.append(Field(name, position, PLAIN_NUMBERS))
                continue
            column = type_column(frame.iloc[:, position], types.get(frame.columns[position]))
            if isinstance(column, Numbers):
                if np.isfinite(column.values).any():
                    self.fields.append(Field(name, position, column.spelling))
            elif len(column.levels) and not column.is_identifier:
                labels = tuple(level_labels(column.levels)[:-1])
                self.fields.append(Field(name, position, column.spelling, labels))
        if not self.fields:
            raise InputError("No column to learn from: each is empty or an identifier.")

    def read(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The fields of new rows: floats with NaN, and text in which missing is a level."""
        is_plain = plain_numbers(frame, {})
        positions = find_columns(frame, self.names, [field.name for field in self.fields])
        located = list(zip(self.fields, positions, strict=True))
        plain = {
            field.name: at
            for field, at in located
            if is_plain[at] and field.spelling == PLAIN_NUMBERS
        }
        numbers = _finite(_floats(frame, list(plain.values())))
        if len(plain) == len(located):
            return pd.DataFrame(numbers, frame.index, list(plain), copy=False)
        columns: dict[str, Any] = dict(zip(plain, numbers.T, strict=True))
        for field, at in located:
            if field.labels is not None:
                labels = _read_labels(frame.iloc[:, at], field.labels, field.spelling)
                columns[field.name] = pd.Series(labels, dtype=object, copy=False)
            elif field.name not in plain:
                columns[field.name] = _finite(read_numbers(frame.iloc[:, at], field.spelling))
        typed = pd.DataFrame({field.name: columns[field.name] for field in self.fields})
        typed.index = frame.index
        return typed


def find_columns(frame: pd.DataFrame, training: list[str], needed: list[str]) -> list[int]:
    """Where the needed training columns are: by name, or by position if a table has no names."""
    names = _names(frame)
    present = set(names)
    absent = [name for name in needed if name not in present]
    if _are_positions(names) and names != training and present == set(training):
        raise InputError(
            "The training table's columns are numbered out of order, so it is unclear which of "
            "the new columns is which. Give them in that table's order, under its numbers."
        )
    is_unnamed = _are_positions(names), _are_positions(training)
    if all(is_unnamed) or (absent and any(is_unnamed)):
        if len(names) != len(training):
            raise InputError(  # In scikit-learn's words, which its checks look for.
                f"X has {len(names)} features, but ColumnTyper is expecting {len(training)} "
                "features as input, as in the training table."
            )
        names = training
    elif absent:
        raise InputError(
            "The new rows lack a column of the training table. "
            f"{unknown_name('column', absent[0], names)}"
        )
    _refuse_repeats(names, needed)
    position_of = {name: position for position, name in enumerate(names)}
    return [position_of[name] for name in needed]


def level_labels(levels: Iterable[Any]) -> list[str]:
    """The text that `Schema.read` gives for each level, and then for a missing cell."""
    # A missing cell turns whole numbers into floats, and 1.0 must stay the level that 1 was.
    labels = [
        str(int(level) if isinstance(level, float) and level.is_integer() else level)
        for level in levels
    ]
    return [*labels, MISSING_LEVEL]


def _read_labels(
    column: "pd.Series[Any]", known: tuple[str, ...], spelling: Spelling
) -> NDArray[np.object_]:
    """Each cell as the training level that it spells, as missing, or as a new level."""
    cells = Cells(column.name, column.array)
    labels = level_labels(cells.originals)[:-1]
    if unknown := set(labels).difference(known):
        by_text, by_meaning = _index(known, clean), _index(known, _meaning)
        found = {}
        for label in unknown:
            text = clean(label)
            if text in by_text:
                found[label] = by_text[text]
            elif spelling.is_missing(text):
                found[label] = MISSING_LEVEL
            else:
                found[label] = by_meaning.get(_meaning(text), text)
        labels = [found.get(label, label) for label in labels]
    return cells.spread(labels, object, MISSING_LEVEL)


def _meaning(label: str) -> Hashable:
    """What the spellings of one level share: TRUE and 1, or 007 and 7.0."""
    text = fold(clean(label))
    number = parse_number(text, ".") if len(text) <= EXACT_DIGITS and "," not in text else None
    return FLAGS.get(text, parse_date(text, None) or text) if number is None else number


def _index(labels: tuple[str, ...], key: Callable[[str], Hashable]) -> dict[Hashable, str]:
    """The labels by their keys, without those that share one."""
    keys = list(map(key, labels))
    counts = Counter(keys)
    return {each: label for each, label in zip(keys, labels, strict=True) if counts[each] == 1}


def _names(frame: pd.DataFrame) -> list[str]:
    return list(map(str, frame.columns.tolist()))


def _are_positions(names: list[str]) -> bool:
    return all(name == str(position) for position, name in enumerate(names))


def _refuse_repeats(names: list[str], needed: list[str]) -> None:
    counts = Counter(names)
    if repeated := [name for name in needed if counts[name] > 1]:
        raise InputError(f"Several columns have the same name, {repeated[0]!r}. Rename them.")


def _floats(frame: pd.DataFrame, positions: Any) -> NDArray[np.float64]:
    is_whole = list(positions) == list(range(frame.shape[1]))
    return (frame if is_whole else frame.take(positions, axis=1)).to_numpy(np.float64)


def _finite(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(np.isfinite(numbers), numbers, np.nan)
