"""Give a column of a file its type: by its own cells, or by the training file's spelling."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.cells import Cells, Spelling, infer
from metafeatures.cells.spelling import DTYPES, FLAGS, MARKERS, WHOLE
from metafeatures.errors import InputError


def infer_column(cells: Cells, given: Spelling, notes: list[str]) -> tuple[Spelling, Any]:
    """The column's spelling, and its array of booleans, numbers, dates, times or text."""
    spelling, values = infer(cells, given, notes)
    if spelling.kind not in DTYPES:
        return spelling, _labels(cells, values, not given.not_missing.isdisjoint(values))
    is_whole = None not in values and cells.codes.min() >= 0 and spelling.kind == "number"
    if is_whole and all(WHOLE.fullmatch(text) and len(text) < 19 for text in cells.texts):
        return spelling, cells.spread(list(map(int, cells.texts)), np.int64, 0)
    return spelling, cells.spread(values, DTYPES[spelling.kind])


def spelled_column(cells: Cells, spelling: Spelling) -> Any:
    """The array of a column whose spelling is known. No row's value depends on another."""
    if spelling.kind in DTYPES:
        return spelling.read(cells)
    flags = FLAGS if spelling.kind == "boolean" else {}
    texts = (None if spelling.is_missing(text) else text for text in cells.texts)
    return _labels(cells, [text and flags.get(text.lower(), text) for text in texts], False)


def text_column(cells: Cells, given: Spelling) -> Any:
    """The column as text. It is a declared category if `Dataset` would else read more into it."""
    labels = [None if given.is_missing(text) else text for text in cells.texts]
    is_plain = all(label is None or WHOLE.fullmatch(label) for label in labels)
    with suppress(InputError):
        is_plain = is_plain or infer(cells, Spelling(), [])[1] == labels
    return _labels(cells, labels, not is_plain)


def spelling_of_dtype(column: "pd.Series[Any]") -> Spelling:
    """The spelling of a training column that came with a type."""
    kinds = {"i": "number", "u": "number", "f": "number", "M": "date", "m": "time", "b": "boolean"}
    if column.dtype.kind in kinds:
        return Spelling(kinds[column.dtype.kind])  # type: ignore[arg-type]
    return Spelling(not_missing=MARKERS.intersection(column[column.isin(MARKERS - {""})]))


def _labels(cells: Cells, values: list[Any], is_declared: bool) -> Any:
    if set(map(type, values)) - {type(None)} == {bool}:
        flags = cells.spread(values, object)
        return pd.array(flags, "boolean") if pd.isna(flags).any() else flags.astype(bool)
    # An index holds text in the type that the installed pandas prefers.
    labels = pd.Index([np.nan if value is None else value for value in (*values, None)])
    column = labels.take(cells.codes).values
    return pd.Categorical(column) if is_declared else column
