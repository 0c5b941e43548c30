"""What every reader returns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from metafeatures.files.headings import leave_out_fillers, unique_names
from metafeatures.files.numerals import parse_number
from metafeatures.files.options import ReadOptions


@dataclass(frozen=True, eq=False)
class TableFile:
    """A table, and an account of how it was read."""

    frame: pd.DataFrame
    """Every column, the target too: numbers, dates, booleans, text or declared categories."""
    notes: list[str]
    """What was passed over, renamed or read as a gap, in sentences."""
    how: dict[str, Any]
    """The format and its settings, fit for JSON. `target` is there if the source declares one."""


def apply_to_typed(table: TableFile, options: ReadOptions) -> TableFile:
    """Apply the options that mean something for a source that declares its columns' types."""
    headings = [str(name) for name in table.frame.columns]
    columns = {}
    for name, (_, column) in zip(unique_names(headings), table.frame.items(), strict=True):
        if options.missing:
            numbers = [parse_number(marker, ".") for marker in options.missing]
            markers = numbers if column.dtype.kind in "iuf" else options.missing
            column = column.mask(column.isin(markers))
        if name in options.text:
            column = column.astype(str).astype(object).where(column.notna())
        columns[name] = column
    notes = leave_out_fillers(columns, headings, True, bool(options.index))
    return TableFile(pd.DataFrame(columns), table.notes + notes, table.how)
