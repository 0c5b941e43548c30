"""Write a table of results, beside any columns that the user keeps from the input."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from metafeatures.cells.spelling import MARKERS
from metafeatures.errors import InputError, require_extra, unknown_name
from metafeatures.files import ReadOptions, read_table
from metafeatures.outputs.paths import Location, check_outputs, replacing, text_output
from metafeatures.outputs.text import spreadsheet_cell

_PLAIN_INTEGER = r"0|-?[1-9][0-9]{0,17}"


def check_table_output(output: Path | None, inputs: Iterable[Location | None] = ()) -> None:
    """Refuse, before the work, an output that `write_table` could not or must not write."""
    check_outputs(output, inputs=inputs)
    if _is_parquet(output):
        require_extra("pyarrow", "parquet")
    elif output and output.suffix.lower() not in ("", ".csv"):
        raise InputError(f"The output's name must end in .csv or .parquet: {output}")


def read_kept(path: Location, columns: Iterable[str], reading: ReadOptions) -> pd.DataFrame | None:
    """The columns to copy to an output, as the file spells them, so that they still join."""
    if not (names := list(dict.fromkeys(columns))):
        return None
    # Row names are no column to learn from, but they are the likeliest one to keep.
    reading = replace(reading, index=False, drop=())
    file = read_table(path, replace(reading, text=(*reading.text, *names)))
    if absent := [name for name in names if name not in file.frame]:
        raise InputError(f"{path}: {unknown_name('column', absent[0], file.frame.columns)}")
    if file.how.get("format") == "parquet":  # It has types of its own, and no spelling.
        return read_table(path, reading).frame[names]
    if file.frame[names].isna().to_numpy().any():  # A key may well be NA or null.
        texts, words = tuple(file.frame.columns), tuple(MARKERS - {""})
        file = read_table(path, replace(reading, text=texts, missing=None, not_missing=words))
    return file.frame[names].astype(object)


def write_table(table: pd.DataFrame, output: Path | None, kept: pd.DataFrame | None = None) -> None:
    """Write `kept` and `table` side by side, row by row and without their indexes.

    The format is Parquet if the name says so, or else CSV. None means standard output.
    """
    if kept is not None:
        if clashes := list(kept.columns.intersection(table.columns)):
            raise InputError(f"Cannot keep {clashes[0]!r}: the output has a column of that name.")
        kept = kept.apply(_integers_if_exact) if _is_parquet(output) else kept
        table = pd.concat([kept.set_axis(table.index), table], axis=1)
    if output and _is_parquet(output):
        with replacing(output) as unfinished:
            table.rename(columns=str).to_parquet(unfinished, index=False)
        return
    guarded = table.apply(_guarded).rename(columns=spreadsheet_cell)
    with text_output(output) as out:
        guarded.to_csv(out, index=False, lineterminator="\n")


def _guarded(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if column.dtype.kind in "iufbM":
        return column
    return pd.Series(list(map(spreadsheet_cell, column)), column.index, object)


def _is_parquet(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() == ".parquet"


def _integers_if_exact(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Identifiers such as 17 join as numbers, while 007 has to stay text."""
    is_text = pd.api.types.infer_dtype(column) == "string"
    if is_text and column.notna().all() and column.str.fullmatch(_PLAIN_INTEGER).all():
        return column.astype("int64")
    return column
