"""Have pandas split the rows of delimited text, and read the columns of plain numbers."""

import csv
import warnings
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from metafeatures.cells import Cells, Spelling
from metafeatures.cells.spelling import MARKERS
from metafeatures.errors import InputError
from metafeatures.files.header import Head
from metafeatures.files.layout import Rows, presume_rows, survey_rows
from metafeatures.limits import check_shape

Parsed: TypeAlias = dict[str, Any]
"""Each column: an array of numbers where pandas could read it as that, and else `Cells`."""


class Parser(NamedTuple):
    """pandas reads the `plain` columns as numbers if it can, and hands the others over as text."""

    names: list[str]
    separator: str
    given: Spelling
    plain: set[str]

    def parse(self, rows: Rows) -> Parsed:
        check_shape(len(rows.lines), len(self.names))
        frame = self._read(rows.text, self.plain, None)
        columns = {str(name): column.to_numpy() for name, column in frame.items()}
        if mixed := [name for name in self.plain if columns[name].dtype.kind not in "iuf"]:
            frame = self._read(rows.text, set(), mixed)
            columns |= {name: frame[name].to_numpy() for name in mixed}
        return {
            name: Cells(name, column, rows.lines) if column.dtype == object else column
            for name, column in columns.items()
        }

    def _read(self, text: bytes, numeric: set[str], wanted: list[str] | None) -> pd.DataFrame:
        # pandas prepares each marker anew for each column, so it is spared those that cannot occur.
        usual = {marker for marker in MARKERS if all(byte in text for byte in marker.encode())}
        markers = sorted((usual | self.given.missing) - self.given.not_missing)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            # Deprecated in new pandas; without it, pandas 1.5 gets the last digits of floats wrong.
            warnings.filterwarnings("ignore", "The 'float_precision' argument")
            return pd.read_csv(
                BytesIO(text),
                sep=self.separator,
                header=None,
                names=self.names,
                usecols=wanted,
                dtype={name: object for name in self.names if name not in numeric},
                na_values=dict.fromkeys(numeric, markers),
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                decimal=self.given.decimal or ".",
                float_precision="round_trip",
            )


def read_rows(data: bytes, head: Head, skip: Sequence[int], parser: Parser) -> tuple[Rows, Parsed]:
    """Parse the lines as they stand, and again if the result shows that some are no rows."""
    presumed, parsed = presume_rows(data, parser.separator, head, skip), None
    with suppress(pd.errors.ParserError):
        parsed = presumed and parser.parse(presumed)
    if presumed and parsed and _are_all_rows(presumed, list(parsed.values()), head):
        return presumed, parsed
    rows = survey_rows(data, parser.separator, head, skip)
    if presumed and parsed and len(rows.lines) == len(presumed.lines):
        return rows, parsed
    try:
        return rows, parser.parse(rows)
    except pd.errors.ParserError as error:
        raise InputError(f"Line {rows.lines[-1]} opens a quote that never closes.") from error


def _are_all_rows(rows: Rows, columns: list[Any], head: Head) -> bool:
    """Blank rows, remarks and short rows end in empty cells, and a repeated header has names."""
    # Only a separator between quotes can make up for those that a short row lacks.
    ends = columns[-1:] if b'"' in rows.text or len(columns) < 3 else columns[-2:]
    empty = [
        column.spread([not text for text in column.texts], bool, True)
        if isinstance(column, Cells)
        else np.isnan(column)
        for column in ends
    ]
    for heading, column in zip(head.headings, columns, strict=True):
        texts = column.texts if isinstance(column, Cells) else []
        if (heading and heading in texts) or max(
            map(len, texts), default=0
        ) > csv.field_size_limit():
            return False
    return len(empty[0]) == len(rows.lines) and not np.all(empty, axis=0).any()
