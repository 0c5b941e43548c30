"""What every reader returns."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from metafeatures.cells import Cells, Spelling
from metafeatures.cells.numerals import parse_number
from metafeatures.cells.spelling import DTYPES
from metafeatures.files.columns import spelling_of_dtype, text_column
from metafeatures.files.headings import assemble, unique_names
from metafeatures.files.options import ReadOptions


@dataclass(frozen=True, eq=False)
class TableFile:
    """A table, and an account of how it was read."""

    frame: pd.DataFrame
    """Every column, the target too: numbers, dates, booleans, text or declared categories."""
    notes: list[str]
    """What was passed over, renamed or read as missing, in sentences."""
    how: dict[str, Any]
    """The format and its settings, fit for JSON. `target` is there if the source declares one."""
    spellings: dict[str, Spelling] = field(default_factory=dict)
    """How the cells of each column were written, if they were text."""

    def spelling(self, name: str, given: Spelling) -> Spelling:
        """How to read this column in a file of new rows, of which `given` is known."""
        if name not in self.frame.columns:
            return given
        own = self.spellings.get(name) or spelling_of_dtype(self.frame[name])
        return given._replace(
            kind=own.kind,
            missing=own.missing | given.missing,
            not_missing=(own.not_missing | given.not_missing) - given.missing,
            unit=own.unit,
            day_first=own.day_first if given.day_first is None else given.day_first,
            short_is_minutes=own.short_is_minutes,
        )


def apply_to_typed(table: TableFile, options: ReadOptions, like: TableFile | None) -> TableFile:
    """Apply the options that mean something for a source that declares its columns' types."""
    headings = [str(name) for name in table.frame.columns]
    columns: dict[str, Any] = {}
    for name, (_, column) in zip(unique_names(headings), table.frame.items(), strict=True):
        if options.missing:
            numbers = [parse_number(marker, ".") for marker in options.missing]
            markers = numbers if column.dtype.kind in "iuf" else options.missing
            column = column.mask(column.isin(markers))
        columns[name] = column
        if name in options.text or (
            column.dtype.kind == "O"
            and options.not_missing
            and column.isin(options.not_missing).any()
        ):
            columns[name] = text_column(Cells(name, column), options.spelling())
        elif like and name not in options.drop:
            spelling = like.spelling(name, options.spelling())
            is_stored_alike = (
                spelling_of_dtype(column).kind == spelling.kind and spelling.unit != "%"
            )
            if spelling.kind in DTYPES and not is_stored_alike:
                columns[name] = spelling.read(Cells(name, column))
    notes = list(table.notes)
    frame = assemble(columns, headings, replace(options, index=bool(options.index)), notes)
    return TableFile(frame, notes, table.how)
