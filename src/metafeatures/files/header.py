"""Tell titles, column names, units and data apart among the first records of a file."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from metafeatures.cells import Spelling
from metafeatures.cells.dates import DATE, DURATION
from metafeatures.cells.numerals import is_number, parse_number, split_unit
from metafeatures.errors import InputError
from metafeatures.files.options import ReadOptions
from metafeatures.files.records import Record, records, usual_width

HEAD_RECORDS = 50
LONG_RUN = 5  # So many numbers in order are unlikely to be a row of data.


class Head(NamedTuple):
    """The start of a table."""

    header: Record | None
    headings: list[str]
    """One for each field, as the header has it: perhaps empty, perhaps repeated."""
    passed: list[Record]
    """Titles and units."""
    rows: list[Record]
    """The first records below those."""
    is_numeric: list[bool]
    notes: list[str]


def read_head(
    data: bytes, separator: str, options: ReadOptions, n_comments: int, known: Collection[str]
) -> Head:
    """Find the header. It may be the last of the opening comments, or hold `known` names."""
    skip = {*options.skip_lines, *range(1, min(options.header or n_comments, len(data)))}
    first = list(islice(records(data, separator, skip), HEAD_RECORDS))
    if options.header and [record.line for record in first[:1]] != [options.header]:
        raise InputError(f"Line {options.header}, which --header names, holds no column names.")
    comment = first.pop(0) if first and first[0].line == n_comments != options.header else None
    if not first:
        raise InputError("It holds no table.")
    sample = _Sample(first, options)

    if options.header is not None:
        header = first[0] if options.header else None
    elif known:
        header = max(filter(None, [*first, comment]), key=lambda row: len({*row.cells} & {*known}))
    else:
        header = sample.find_header()
        if header is None and comment and len(comment.cells) == sample.width:
            header = comment
    passed = [record for record in first if header and record.line < header.line]
    rows = [record for record in first if not header or record.line > header.line]
    notes = [f"Passed over {title}, above the column names." for title in passed]
    if n_comments and not (header and header.line == 1):
        notes.insert(0, "Passed over the comments from line 1.")
    while header and not known and len(rows) > 2 and sample.holds_units(rows[0]):
        notes.append(f"Passed over {rows[0]}, below the column names: it has no numbers.")
        passed.append(rows.pop(0))
    if not rows:
        raise InputError(f"There are no rows below the column names on line {first[-1].line}.")
    if not header and options.header is None:
        notes.append(
            f"Took line {rows[0].line} for data, not column names. If wrong, set --header."
        )
    headings = _field_names(header, rows, options.index) if header else [""] * len(rows[0].cells)
    return Head(header, headings, passed, rows, sample.is_numeric, notes)


def is_value(cell: str) -> bool:
    """Whether a cell is a number, an amount, a date or a time."""
    return is_number(cell) or bool(
        is_number(split_unit(cell).number) or DATE.fullmatch(cell) or DURATION.fullmatch(cell)
    )


class _Sample:
    """The first records, and what the rows among them look like."""

    def __init__(self, first: list[Record], options: ReadOptions) -> None:
        self.records = first
        self.is_missing = Spelling("number", frozenset(options.missing or ())).is_missing
        self.width, n_fitting = usual_width(first)
        if n_fitting < sum(len(record.cells) == 1 for record in first) / 2:
            self.width = 1
        self.fitting = [record for record in first if len(record.cells) == self.width]
        self.n_used = max(len(record.filled) for record in self.fitting)
        late_rows = [row.cells for row in self.fitting[len(self.fitting) // 2 :][-7:]]
        self.is_numeric = [self._mostly_values(cells) for cells in zip(*late_rows, strict=True)]

    def find_header(self) -> Record | None:
        wide = [record for record in self.records if _n_names(record) > self.n_used / 2]
        words = list(takewhile(lambda record: not self._has_values(record), wide))
        if words and any(self.is_numeric):
            # Export details and names of groups leave cells empty, so the fullest row wins.
            first = max(words, key=self._fit_as_names)
            cells, recurs = self._in_numeric_columns(first), self._recurrences(first)
            is_header = not any(recurs) or sum(map(is_value, cells)) < len(cells) / 2
            is_header &= bool(cells) or not any(recurs)
        elif words:  # There is only text, in which a row of data shows by the labels that recur.
            fullest = max(words, key=self._fit_as_names)
            first = wide[0] if any(self._recurrences(fullest)) else fullest
            recurs = self._recurrences(first)
            is_header = sum(recurs) <= len(recurs) / 2
        else:
            first = wide[0]
            is_header = self._values_are_names(first)
        if not is_header and first is not self.records[0]:
            raise InputError(
                f"Line {first.line} has {self.width} fields of data, but {self.records[0]} does "
                "not name them all. Set --header, or --separator."
            )
        return first if is_header else None

    def holds_units(self, record: Record) -> bool:
        """Whether a record has words where rows have numbers, and nothing that rows have."""
        if not any(self.is_numeric) or self.width == 1:
            return False
        cells = self._in_numeric_columns(record)
        if not cells:
            return all(set(cell) <= set("-\u2013\u2014=") for cell in record.cells)
        below = zip(*self._rows_below(record), strict=True)
        pairs = zip(record.cells, below, strict=False)
        return not any(re.match(r"\W*\d", cell) or is_value(cell) for cell in cells) and not any(
            cell in column for cell, column in pairs if not self.is_missing(cell)
        )

    def _mostly_values(self, cells: tuple[str, ...]) -> bool:
        filled = [cell for cell in cells if not self.is_missing(cell)]
        return sum(map(is_value, filled)) > len(filled) / 2

    def _in_numeric_columns(self, record: Record) -> list[str]:
        pairs = zip(record.cells, self.is_numeric, strict=False)
        return [cell for cell, is_numeric in pairs if is_numeric and not self.is_missing(cell)]

    def _has_values(self, record: Record) -> bool:
        cells = self._in_numeric_columns(record)
        return bool(cells) and all(map(is_value, cells))

    def _fit_as_names(self, record: Record) -> tuple[bool, int]:
        # One field less is a separator at the end of the rows, or R's way with row names.
        surplus = len(record.cells) - self.width
        fits = abs(surplus) <= 1 or any(
            len(row.cells) == len(record.cells) for row in self.records if row is not record
        )
        return fits, min(_n_names(record) + (surplus < 0), self.n_used)

    def _rows_below(self, record: Record) -> list[list[str]]:
        below = (row.cells for row in self.fitting if row.line > record.line)
        return [cells for cells in below if cells != record.cells]

    def _recurrences(self, record: Record) -> list[bool]:
        """For each word in a record, whether it comes again in its column."""
        columns = zip(*self._rows_below(record), strict=True)
        triples = zip(record.cells, columns, self.is_numeric, strict=False)
        return [cell in column for cell, column, numeric in triples if cell and not numeric]

    def _values_are_names(self, record: Record) -> bool:
        """Whether a first row of numbers or dates names the columns, as 0, 1, 2 or years do."""
        recurs, cells = self._recurrences(record), self._in_numeric_columns(record)
        if any(recurs):
            return False
        below = [self._in_numeric_columns(Record(0, row)) for row in self._rows_below(record)[:3]]
        if not any(map(is_number, cells)):
            return bool(below) and all(is_number(cell) for row in below for cell in row)
        numbers = [parse_number(cell, "," if "," in cell else ".") or 0 for cell in cells]
        steps = {round(later - earlier, 9) for earlier, later in pairwise(numbers)}
        whole = all(map(str.isdigit, cells))
        if whole and steps == {1} and len(cells) + bool(recurs) > 2:
            return True
        in_order = all(step > 0 for step in steps) or all(step < 0 for step in steps)
        are_years = whole and all(1800 <= number <= 2100 for number in numbers)
        if in_order and (len(steps) == 1 or are_years) and len(cells) >= LONG_RUN:
            return True
        alone_whole = whole and not any(all(map(str.isdigit, row)) for row in below)
        if alone_whole or (in_order and (recurs or whole or len(cells) >= LONG_RUN)):
            raise InputError(
                f"It is unclear whether {record} holds column names or data. "
                f"Set --header {record.line} for names, or --header 0 for data."
            )
        return False


def _n_names(record: Record) -> int:
    """The filled cells, and an empty first one, which stands above row names."""
    return len(record.filled) + (not record.cells[0])


def _field_names(header: Record, rows: list[Record], index: bool | None) -> list[str]:
    """A name for each field that a row should have."""
    names = header.cells
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    usual = [row.cells for row in rows if len(row.cells) == width]
    # The header alone, or the rows alone, may end in a separator.
    if width <= len(names):
        return names if any(names[width:]) else names[:width]
    if not any(any(cells[len(names) :]) for cells in usual):
        return names + [""] * (width - len(names))
    # R's write.table gives the row names no field in the header.
    counting = len(usual) > 2 and all(cells[0] == str(n) for n, cells in enumerate(usual, 1))
    named = len({cells[0] for cells in usual if not is_value(cells[0])}) == len(usual) > 2
    if width == len(names) + 1 and (index or ((counting or named) and index is None)):
        return ["", *names]
    return names
