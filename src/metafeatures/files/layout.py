"""Find the header and the rows among the lines of delimited text."""

import re
from array import array
from collections import Counter, deque
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from metafeatures.errors import InputError
from metafeatures.files.cells import clean, usual_gaps
from metafeatures.files.numerals import is_number, parse_number
from metafeatures.files.options import ReadOptions
from metafeatures.files.records import Record, first_records, split, usual_width
from metafeatures.limits import check_shape

HEAD_RECORDS = 50
TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|summe:?|gesamt:?", re.IGNORECASE)


class Layout(NamedTuple):
    header: Record | None
    names: list[str]
    """A name for each field, as the header has it: perhaps empty, perhaps repeated."""
    body: bytes
    """The rows alone."""
    lines: Sequence[int]
    """The line on which each row starts."""
    sample: list[list[str]]
    """The first rows."""
    notes: list[str]


def find_layout(data: bytes, separator: str, options: ReadOptions) -> Layout:
    """Tell titles, header, rows and footer apart, and refuse ragged rows."""
    skip = {*options.skip_lines, *range(1, options.header or 1)}
    head = first_records(data, separator, HEAD_RECORDS, skip)
    if not head:
        raise InputError("It holds no table.")
    check_shape(1, len(head[-1].cells))
    check_shape(data.count(b"\n") - 1, 1)
    if options.header and head[0].line != options.header:
        raise InputError(f"Line {options.header}, which --header names, holds no column names.")

    n_titles, has_header = (
        (0, options.header > 0) if options.header is not None else _start(head, options)
    )
    titles, first, rows = head[:n_titles], head[n_titles], head[n_titles + has_header :]
    if not rows:
        raise InputError(f"There are no rows below the column names on {first}.")
    notes = [f"Passed over {title}, above the column names." for title in titles]
    if skip:
        notes.append(f"Passed over {_line_list(sorted(skip))}, as asked.")
    if not has_header and options.header is None:
        notes.append(f"Took line {first.line} for data, not column names. If wrong, set --header.")
    names = _names(first, rows, options) if has_header else [""] * len(first.cells)

    skip.update(range(1, rows[0].line))
    lines, dropped = _survey(data, separator, len(names), first.line, skip, notes)
    check_shape(len(lines), len(names))
    sample = [row.cells for row in rows if row.line <= lines[-1]]
    return Layout(
        first if has_header else None, names, _without(data, dropped), lines, sample, notes
    )


def _start(head: list[Record], options: ReadOptions) -> tuple[int, bool]:
    """How many records are titles, and whether the next one holds column names."""
    width, n_fitting = usual_width(head)
    if n_fitting < sum(len(record.cells) == 1 for record in head) / 2:
        width = 1
    fitting = [record for record in head if len(record.cells) == width]
    rows = fitting[len(fitting) // 2 :][-10:]
    gaps = usual_gaps(options)
    numeric = []
    for position in range(width):
        cells = [row.cells[position] for row in rows if row.cells[position] not in gaps]
        if sum(map(is_number, cells)) > len(cells) / 2:
            numeric.append(position)

    def has_numbers(record: Record) -> bool:
        if len(record.cells) != width:
            return False
        cells = [record.cells[position] for position in numeric]
        return any(map(is_number, cells)) and all(c in gaps or is_number(c) for c in cells)

    used = max(record.n_filled for record in fitting)
    wide = [record for record in head if record.n_filled + (not record.cells[0]) > used / 2]
    # The names are the fullest row of words above the numbers: group names leave cells empty.
    words = list(takewhile(lambda record: not has_numbers(record), wide))
    if numeric and words:
        header = max(words, key=lambda r: (abs(len(r.cells) - width) <= 1, min(r.n_filled, used)))
        if _fills_as_names(words[0], used, width):
            header = words[0]
        return head.index(header), True
    first = wide[0]
    position = head.index(first)
    later = [row.cells for row in fitting if row.line > first.line and row.cells != first.cells]
    recurs = [
        any(row[column] == cell for row in later)
        for column, cell in enumerate(first.cells[:width])
        if column not in numeric and cell
    ]
    if numeric:
        is_header = not any(recurs) and _are_names(first, numeric, bool(recurs))
    else:
        is_header = sum(recurs) <= len(recurs) / 2
    if position and not is_header:
        raise InputError(
            f"There are {width} fields on line {first.line}, but {head[0].n_filled} on {head[0]}, "
            "and no row names them all. Set --header, or --separator."
        )
    return position, is_header


def _fills_as_names(record: Record, used: int, width: int) -> bool:
    """Whether a record names every column, or all but the first, which then holds row names."""
    return len(record.cells) == width and record.n_filled + (not record.cells[0]) >= used


def _are_names(record: Record, numeric: list[int], has_words: bool) -> bool:
    """Whether a first row of numbers names the columns, as 0, 1, 2 or years do."""
    cells = [record.cells[position] for position in numeric if record.cells[position]]
    numbers = [parse_number(cell, "," if "," in cell else ".") for cell in cells]
    if None in numbers:
        return False
    steps = {round(step, 9) for step in np.diff(np.array(numbers)).tolist()}
    if steps == {1} and len(cells) + has_words >= 3 and all(map(str.isdigit, cells)):
        return True
    if len(steps) == 1 and steps != {0} and len(cells) >= 5:
        return True
    in_order = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    if in_order and (len(cells) >= 5 or all(map(str.isdigit, cells))):
        raise InputError(
            f"It is unclear whether {record} holds column names or data. "
            f"Set --header {record.line} for names, or --header 0 for data."
        )
    return False


def _names(header: Record, rows: list[Record], options: ReadOptions) -> list[str]:
    names = [clean(cell) for cell in header.cells]
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    usual = [row.cells for row in rows if len(row.cells) == width]
    # The header alone, or the rows alone, may end in a separator.
    if width <= len(names):
        return names if any(names[width:]) else names[:width]
    if not any(any(cells[len(names) :]) for cells in usual):
        return names + [""] * (width - len(names))
    if width == len(names) + 1 and options.index is not False:
        # R's write.table gives the row names no field in the header.
        labels = [cells[0] for cells in usual]
        counting = labels == [str(number + 1) for number in range(len(labels))]
        if options.index or (counting and len(labels) > 2):
            return ["", *names]
    return names


def _survey(
    data: bytes, separator: str, width: int, first_line: int, skip: set[int], notes: list[str]
) -> tuple[Sequence[int], list[range]]:
    """The line of each row, and the lines that hold none."""
    lines, blanks = array("q"), []
    dropped = []
    tail: deque[tuple[int, int, list[str]]] = deque(maxlen=HEAD_RECORDS)
    short: list[Record] = []
    for record in split(data, separator):
        first, last, fields = record
        if first in skip:
            dropped.append(range(first, last + 1))
        elif not (fields and (fields[0].strip() or any(map(str.strip, fields)))):
            dropped.append(range(first, last + 1))
            blanks.append(first)
        else:
            if len(fields) != width:
                short.append(Record(first, fields))
                if len(short) > HEAD_RECORDS:
                    break
            elif last > first and any(_holds_rows(cell, separator, width) for cell in fields):
                raise InputError(f"Line {first} opens a quote that runs on to line {last}.")
            lines.append(first)
            tail.append(record)

    for first, last, fields in _footer(data, list(tail), width):
        lines.pop()
        dropped.append(range(first, last + 1))
        notes.append(f"Passed over {Record(first, fields)}, below the rows.")
    if short and short[0].line <= lines[-1]:
        line, fields = short[0]
        raise InputError(
            f"Line {line} has {len(fields)} field{'s' * (len(fields) > 1)}, but line {first_line} "
            f"has {width}. Correct it, or pass over it with --skip-line."
            + " If each row starts with its name, set --index."
            * (line == lines[0] and len(fields) == width + 1)
        )
    if inner := [line for line in blanks if line < lines[-1]]:
        notes.append(f"Passed over blank {_line_list(inner)}.")
    return lines, sorted(dropped, key=lambda lines: lines.start)


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a quoted cell looks like rows that a stray quote has swallowed."""
    parts = cell.split("\n")
    return width > 1 and cell.count(separator) == (len(parts) - 1) * (width - 1) > 1


def _footer(
    data: bytes, tail: list[tuple[int, int, list[str]]], width: int
) -> list[tuple[int, int, list[str]]]:
    """The last records, if they are remarks after a blank line, or a row of totals."""
    filled = [[cell for cell in map(str.strip, fields) if cell] for _, _, fields in tail]
    end = len(tail)
    for position in reversed(range(1, len(tail))):
        if width < 3 or len(filled[position]) > 1 or is_number(filled[position][0]):
            break
        if tail[position][0] > tail[position - 1][1] + 1:
            end = position
    label, *sums = filled[end - 1]
    if end > 1 and TOTAL.fullmatch(label) and any(map(is_number, sums)):
        as_cell = re.compile(
            rb"(?m)(?:^|[\t;|,\"]) *%s *(?:$|[\t;|,\"])" % re.escape(label.encode())
        )
        body_start = data.find(b"\n")
        end -= len(as_cell.findall(data, body_start)) == 1
    return tail[end:]


def _without(data: bytes, dropped: list[range]) -> bytes:
    if not dropped:
        return data
    starts = [0]
    while len(starts) < dropped[-1].stop:
        starts.append(data.find(b"\n", starts[-1]) + 1 or len(data))
    view = memoryview(data)
    kept = [view[: starts[dropped[0].start - 1]]]
    kept += [view[starts[a.stop - 1] : starts[b.start - 1]] for a, b in pairwise(dropped)]
    return b"".join([*kept, view[starts[-1] :]])


def _line_list(lines: Sequence[int]) -> str:
    shown = ", ".join(map(str, lines[:5]))
    more = f" and {len(lines) - 5:,} more" if lines[5:] else ""
    return f"line{'s' * (len(lines) > 1)} {shown}{more}"
