"""Give a feature new rows in the types and spellings that it was fitted on."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.dataset.schema import Schema, find_columns, level_labels
from metafeatures.features.steps import names_in

MOST_LEVELS = 10_000
LABELS = ("boolean", "categorical", "string")


class TrainingInput:
    """A feature's input columns, as the training table held them.

    The table's `Schema` says what each new cell means. A feature works on raw columns, so that
    meaning is then put back in the training column's own terms.
    """

    def __init__(self, frame: pd.DataFrame, columns: Any) -> None:
        self.table_names = list(map(str, frame.columns.tolist()))
        self.samples = {name: _sample(frame[name]) for name in names_in(columns)}

    def read(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The input columns of new rows."""
        positions = find_columns(frame, self.table_names, list(map(str, self.samples)))
        chosen = frame.take(positions, axis=1).set_axis(list(self.samples), axis=1)
        for name, sample in self.samples.items():
            column = chosen[name]
            if sample is not None and (read := _like(sample, column)) is not column:
                chosen[name] = read.array
        return chosen


def _sample(column: "pd.Series[Any]") -> "pd.Series[Any] | None":
    """A column's levels, or one of its numbers or dates. Other objects are not ours to read."""
    if column.dtype.kind in "iufMm":
        return column.dropna().head(1).copy()
    if pd.api.types.infer_dtype(column) in LABELS:
        levels = column.dropna().drop_duplicates()
        return (levels if len(levels) <= MOST_LEVELS else levels.head(1)).copy()
    return None


def _like(sample: "pd.Series[Any]", column: "pd.Series[Any]") -> "pd.Series[Any]":
    dtype = sample.dtype
    if sample.empty or (dtype.kind != "O" and column.dtype == dtype):
        return column
    if dtype.kind in "iufMm":
        return _as_quantities(sample, column)
    cells = column.to_numpy(object, na_value=np.nan, copy=True)
    # True equals 1, so only a column of the same kind can be taken at its word.
    is_alike = pd.api.types.infer_dtype(cells) == pd.api.types.infer_dtype(sample.to_numpy(object))
    is_new = column.notna().to_numpy() & ~(is_alike & column.isin(sample).to_numpy(bool))
    if is_new.any():
        cells[is_new] = _as_levels(sample, column[is_new])
    elif column.dtype == dtype:
        return column
    levels = pd.Series(cells, dtype=object)
    if isinstance(dtype, pd.CategoricalDtype):
        categories = dict.fromkeys([*dtype.categories, *levels.dropna().unique()])
        return levels.astype(pd.CategoricalDtype(list(categories), dtype.ordered))
    is_exact = dtype.kind == "O" or levels.isin([False, True]).all()
    return levels.astype(dtype) if is_exact else levels


def _as_quantities(sample: "pd.Series[Any]", column: "pd.Series[Any]") -> "pd.Series[Any]":
    dtype, kinds = sample.dtype, sample.dtype.kind + column.dtype.kind
    if kinds in ("MM", "mm") or set(kinds) <= set("iuf"):
        values = column
    else:
        values = Schema(sample.to_frame()).read(column.to_frame()).iloc[:, 0]
    if dtype.kind == "m":
        return values if kinds == "mm" else pd.to_timedelta(values, unit="s")
    if dtype.kind == "M":
        if kinds != "MM":
            values = pd.to_datetime(values, unit="s", utc=True).dt.round("us")
        return values.dt.tz_convert(sample.dt.tz) if values.dt.tz else values
    # Whole numbers stay whole, for a feature that spells them, unless a cell would be changed.
    with suppress(ValueError, TypeError):
        if (cast := values.astype(dtype)).astype(values.dtype).equals(values):
            return cast
    return values


def _as_levels(sample: "pd.Series[Any]", column: "pd.Series[Any]") -> list[Any]:
    """Each cell as the training level that it spells, as missing, or as a new level."""
    levels = sample.tolist()
    training = pd.DataFrame({sample.name: pd.Categorical(levels)})
    labels = Schema(training).read(column.to_frame()).iloc[:, 0]
    known = dict(zip(level_labels(levels), [*levels, np.nan], strict=True))
    is_text = isinstance(levels[0], str)
    return [
        known.get(label, label if is_text and not isinstance(cell, str) else cell)
        for label, cell in zip(labels, column, strict=True)
    ]
