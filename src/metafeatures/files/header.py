"""Tell titles, column names and data apart among the first records of a file."""

from collections import Counter
from itertools import pairwise, takewhile

from metafeatures.errors import InputError
from metafeatures.files.cells import LIKELY_GAPS, clean, usual_gaps
from metafeatures.files.numerals import is_number, parse_number
from metafeatures.files.options import ReadOptions
from metafeatures.files.records import Record, usual_width

LONG_RUN = 5  # So many numbers in order are unlikely to be a row of data.


class Head:
    """The first records, and what the rows among them look like."""

    def __init__(self, records: list[Record], options: ReadOptions) -> None:
        self.records = records
        self.gaps = usual_gaps(options) | LIKELY_GAPS
        self.width, n_fitting = usual_width(records)
        if n_fitting < sum(len(record.cells) == 1 for record in records) / 2:
            self.width = 1
        self.fitting = [record for record in records if len(record.cells) == self.width]
        self.n_used = max(record.n_filled for record in self.fitting)
        late_rows = [row.cells for row in self.fitting[len(self.fitting) // 2 :][-10:]]
        self.is_numeric = [self._mostly_numbers(cells) for cells in zip(*late_rows, strict=True)]

    def find_start(self) -> tuple[int, bool]:
        """How many records are titles, and whether the next one holds column names."""
        wide = [record for record in self.records if _n_names(record) > self.n_used / 2]
        words = list(takewhile(lambda record: not self._has_numbers(record), wide))
        if words and any(self.is_numeric):
            # Export details and names of groups leave cells empty, so the fullest row wins.
            return self.records.index(max(words, key=self._fit_as_names)), True

        first = wide[0]
        if words:  # There is only text, in which a row of data shows by the labels that recur.
            fullest = max(words, key=self._fit_as_names)
            first = first if any(self._recurrences(fullest)) else fullest
            recurs = self._recurrences(first)
            is_header = sum(recurs) <= len(recurs) / 2
        else:
            is_header = self._numbers_are_names(first)
        position = self.records.index(first)
        if position and not is_header:
            raise InputError(
                f"Line {first.line} has {self.width} fields of data, but {self.records[0]} does "
                "not name them all. Set --header, or --separator."
            )
        return position, is_header

    def _mostly_numbers(self, cells: tuple[str, ...]) -> bool:
        filled = [cell for cell in cells if cell not in self.gaps]
        return sum(map(is_number, filled)) > len(filled) / 2

    def _in_numeric_columns(self, record: Record) -> list[str]:
        pairs = zip(record.cells, self.is_numeric, strict=False)
        return [cell for cell, is_numeric in pairs if is_numeric and cell not in self.gaps]

    def _has_numbers(self, record: Record) -> bool:
        cells = self._in_numeric_columns(record) if len(record.cells) == self.width else []
        return bool(cells) and all(map(is_number, cells))

    def _fit_as_names(self, record: Record) -> tuple[bool, int]:
        # One field more or less is a separator at the end, or R's way with row names.
        surplus = len(record.cells) - self.width
        return abs(surplus) <= 1, min(_n_names(record) + (surplus < 0), self.n_used)

    def _rows_below(self, record: Record) -> list[list[str]]:
        below = (row.cells for row in self.fitting if row.line > record.line)
        return [cells for cells in below if cells != record.cells]

    def _recurrences(self, record: Record) -> list[bool]:
        """For each word in a record, whether it comes again in its column."""
        columns = zip(*self._rows_below(record), strict=True)
        triples = zip(record.cells, columns, self.is_numeric, strict=False)
        return [cell in column for cell, column, numeric in triples if cell and not numeric]

    def _numbers_are_names(self, record: Record) -> bool:
        """Whether a first row of numbers names the columns, as 0, 1, 2 or years do."""
        recurs, cells = self._recurrences(record), self._in_numeric_columns(record)
        if any(recurs):
            return False
        numbers = [parse_number(cell, "," if "," in cell else ".") or 0 for cell in cells]
        steps = {round(later - earlier, 9) for earlier, later in pairwise(numbers)}
        whole = all(map(str.isdigit, cells))
        if whole and steps == {1} and len(cells) + bool(recurs) > 2:
            return True
        in_order = all(step > 0 for step in steps) or all(step < 0 for step in steps)
        if in_order and len(steps) == 1 and len(cells) >= LONG_RUN:
            return True
        below = [self._in_numeric_columns(Record(0, row)) for row in self._rows_below(record)[:3]]
        alone_whole = whole and not any(all(map(str.isdigit, row)) for row in below)
        if recurs or alone_whole or (in_order and (whole or len(cells) >= LONG_RUN)):
            raise InputError(
                f"It is unclear whether {record} holds column names or data. "
                f"Set --header {record.line} for names, or --header 0 for data."
            )
        return False


def _n_names(record: Record) -> int:
    """The filled cells, and an empty first one, which stands above row names."""
    return record.n_filled + (not record.cells[0])


def field_names(header: Record, rows: list[Record], index: bool | None) -> list[str]:
    """A name for each field that a row should have."""
    names = [clean(cell) for cell in header.cells]
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    usual = [row.cells for row in rows if len(row.cells) == width]
    # The header alone, or the rows alone, may end in a separator.
    if width <= len(names):
        return names if any(names[width:]) else names[:width]
    if not any(any(cells[len(names) :]) for cells in usual):
        return names + [""] * (width - len(names))
    # R's write.table gives the row names no field in the header.
    counting = len(usual) > 2 and all(cells[0] == str(n) for n, cells in enumerate(usual, 1))
    if width == len(names) + 1 and (index or (counting and index is None)):
        return ["", *names]
    return names
