"""Read CSV and its relatives."""

import re
import warnings
from io import BytesIO
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.errors import InputError
from metafeatures.files.cells import GAPS, Column, Typist, usual_gaps
from metafeatures.files.content import decode
from metafeatures.files.headings import leave_out_fillers, unique_names
from metafeatures.files.layout import Layout, find_layout
from metafeatures.files.numerals import decimal_mark, is_number, parse_number
from metafeatures.files.options import ReadOptions
from metafeatures.files.records import guess_separator
from metafeatures.files.table_file import TableFile

SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[,;]*(?=\n)', re.IGNORECASE)
ZERO_PADDED = re.compile(r"0\d+")


def read_csv(content: bytes, options: ReadOptions) -> TableFile:
    """Read delimited text in any common encoding and dialect."""
    data, encoding, notes = decode(content, options.encoding)
    separator = options.separator
    if declared := SEPARATOR_LINE.match(data):  # Excel's convention. The line stays, as a blank.
        data, separator = data[declared.end() :], separator or declared[1].decode()
    separator = separator or guess_separator(data, range(options.header or 0))
    if separator == " ":
        data = re.sub(rb"(?m) +$", b"", data.replace(b"\t", b" "))
    table = read_delimited(data, separator, options)
    how = {"format": "csv", "encoding": encoding, "separator": separator} | table.how
    return TableFile(table.frame, notes + table.notes, how)


def read_delimited(data: bytes, separator: str, options: ReadOptions) -> TableFile:
    """Read UTF-8 text whose separator is known."""
    layout = find_layout(data, separator, options)
    names, notes = unique_names(layout.headings), list(layout.notes)
    decimal = options.decimal or {".": ",", ",": "."}.get(options.thousands or "")
    decimal = decimal or decimal_mark(chain.from_iterable(layout.sample))
    # Semicolons come from places with either mark, so there 1.234 cannot be taken as it stands.
    undecided = decimal is None and separator == ";"

    # pandas reads the columns of plain numbers, and hands the others over as text.
    gaps = usual_gaps(options)
    plain = [
        position
        for position, cells in enumerate(zip(*layout.sample, strict=True))
        if not undecided
        and names[position] not in options.text
        and all(cell in gaps or is_number(cell) for cell in cells[:5])
    ]
    parsed = _parse(layout, separator, decimal or ".", plain, gaps)
    texts = {
        position: Column(names[position], cells)
        for position, cells in parsed.items()
        if cells.dtype == object
    }
    if decimal is None:
        floats = (cells.to_numpy() for cells in parsed.values() if cells.dtype == float)
        has_fractions = any((np.abs(np.modf(values)[0]) > 0).any() for values in floats)
        cells = chain.from_iterable(column.cells for column in texts.values())
        decimal = "." if has_fractions else decimal_mark(cells)

    typist = Typist(options, decimal, layout.lines)
    if undecided and decimal is None:
        _refuse_ambiguous_points(typist, [c for c in texts.values() if c.name not in options.text])
    columns = {
        name: typist.convert(texts[position]) if position in texts else parsed[position].to_numpy()
        for position, name in enumerate(names)
    }
    _refuse_units_row(layout, list(columns.values()), gaps)
    notes += typist.notes
    notes += [
        f"Read {names[position]!r} as numbers, without leading zeros. For codes, use --text."
        for position in plain
        if position not in texts
        and any(ZERO_PADDED.fullmatch(row[position]) for row in layout.sample)
    ]
    notes += leave_out_fillers(columns, layout.headings, layout.header > 0, options.index)
    how = {"decimal": decimal or ".", "header": layout.header}
    return TableFile(pd.DataFrame(columns), notes, how)


def _parse(
    layout: Layout, separator: str, decimal: str, plain: list[int], gaps: frozenset[str]
) -> dict[int, "pd.Series[Any]"]:
    """Each column: as numbers if it is among `plain` and holds only numbers, else as raw text."""
    positions = range(len(layout.headings))
    # pandas prepares each marker anew for each column, so it is spared those that cannot occur.
    possible = gaps - {gap for gap in GAPS if not all(byte in layout.body for byte in gap.encode())}

    def read(numeric: set[int], wanted: list[int] | None = None) -> dict[int, "pd.Series[Any]"]:
        markers: dict[Any, list[str]] = dict.fromkeys(numeric, sorted(possible))
        frame = pd.read_csv(
            BytesIO(layout.body),
            sep=separator,
            header=None,
            names=positions,
            usecols=wanted,
            dtype={position: object for position in positions if position not in numeric},
            na_values=markers,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            decimal=decimal,
            float_precision="round_trip",
        )
        return {int(str(position)): cells for position, cells in frame.items()}

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        # Deprecated in new pandas; without it, pandas 1.5 gets the last digits of floats wrong.
        warnings.filterwarnings("ignore", "The 'float_precision' argument")
        try:
            columns = read(set(plain))
        except pd.errors.ParserError as error:
            raise InputError(f"Line {layout.lines[-1]} opens a quote that never closes.") from error
        if mixed := [position for position in plain if columns[position].dtype.kind not in "iuf"]:
            columns |= read(set(), mixed)
    return columns


def _refuse_units_row(layout: Layout, columns: list[Any], gaps: frozenset[str]) -> None:
    """A row of units that are all dashes would pass for a row of gaps."""
    pairs = zip(layout.sample[0], columns, strict=True)
    numeric = [(cell, values[0]) for cell, values in pairs if values.dtype.kind in "if"]
    if len(numeric) > 1 and all(cell not in gaps and np.isnan(value) for cell, value in numeric):
        raise InputError(
            f"Line {layout.lines[0]} has no numbers. If it holds units, pass over it with "
            f"--skip-line; if it holds data, call {numeric[0][0]!r} a gap with --missing."
        )


def _refuse_ambiguous_points(typist: Typist, columns: list[Column]) -> None:
    for column in columns:
        dotted = ["." in cell and parse_number(cell, ",") is not None for cell in column.cells]
        if any(dotted):
            raise typist.ambiguous_number(column, np.array(dotted))
