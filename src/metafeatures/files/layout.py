"""Find the rows among the lines of delimited text."""

import csv
import re
from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from metafeatures.errors import InputError
from metafeatures.files.header import Head, field_names
from metafeatures.files.numerals import is_number
from metafeatures.files.options import ReadOptions
from metafeatures.files.records import Record, Span, are_whole_rows, first_records, split
from metafeatures.limits import check_shape

HEAD_RECORDS = 50
FOOTER_RECORDS = 20
TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt):?", re.IGNORECASE)


class Layout(NamedTuple):
    header: int
    """The line of the column names, or 0."""
    headings: list[str]
    """One for each field, as the header has it: perhaps empty, perhaps repeated."""
    body: bytes
    """The rows alone."""
    lines: Sequence[int]
    """The line on which each row starts."""
    sample: list[list[str]]
    """The first rows."""
    notes: list[str]


def find_layout(data: bytes, separator: str, options: ReadOptions) -> Layout:
    """Tell titles, header, rows and footer apart, and refuse ragged rows."""
    skip = set(options.skip_lines)
    if options.header:
        skip.update(range(1, min(options.header, len(data))))
    head = first_records(data, separator, HEAD_RECORDS, skip)
    if options.header and [record.line for record in head[:1]] != [options.header]:
        raise InputError(f"Line {options.header}, which --header names, holds no column names.")
    if not head:
        raise InputError("It holds no table.")
    check_shape(data.count(b"\n") - head[0].line, len(head[-1].cells))

    if options.header is None:
        n_titles, has_header = Head(head, options).find_start()
    else:
        n_titles, has_header = 0, options.header > 0
    titles, first, rows = head[:n_titles], head[n_titles], head[n_titles + has_header :]
    if not rows:
        raise InputError(f"There are no rows below the column names on line {first.line}.")
    notes = [f"Passed over {title}, above the column names." for title in titles]
    if skip:
        notes.append(f"Passed over {_line_list(sorted(skip))}, as asked.")
    if not has_header and options.header is None:
        notes.append(f"Took line {first.line} for data, not column names. If wrong, set --header.")
    headings = field_names(first, rows, options.index) if has_header else [""] * len(first.cells)

    skip.update(range(1, rows[0].line))
    lines, dropped = _survey(data, separator, len(headings), first.line, rows[0].line, skip, notes)
    sample = [row.cells for row in rows if row.line <= lines[-1]]
    return Layout(first.line * has_header, headings, _without(data, dropped), lines, sample, notes)


def _survey(
    data: bytes,
    separator: str,
    width: int,
    model_line: int,
    start: int,
    skip: set[int],
    notes: list[str],
) -> tuple[Sequence[int], list[range]]:
    """The line of each row, and the lines that hold none. pandas would pad a short row unasked."""
    plain, spans = _pass_plain_rows(data, separator, width, start, skip)
    lines, blanks, dropped = array("q", plain), [], []
    tail: deque[Span] = deque(maxlen=FOOTER_RECORDS)
    ragged: list[Record] = []
    for span in spans:
        first, last, fields = span
        if first in skip:
            dropped.append(range(first, last + 1))
        elif not (fields and (fields[0].strip() or any(map(str.strip, fields)))):
            dropped.append(range(first, last + 1))
            blanks.append(first)
        else:
            lines.append(first)
            tail.append(span)
            if len(fields) != width:
                ragged.append(Record(first, fields))
                if len(ragged) > FOOTER_RECORDS:
                    break
            elif last > first and _swallows_rows(fields, separator):
                raise InputError(f"Line {first} opens a quote that runs on to line {last}.")

    for first, last, fields in _footer(data, list(tail), width):
        lines.pop()
        dropped.append(range(first, last + 1))
        notes.append(f"Passed over {Record(first, fields)}, below the rows.")
    if ragged and ragged[0].line <= lines[-1]:
        line, fields = ragged[0]
        advice = "Correct it, or pass over it with --skip-line."
        if line == lines[0] and len(fields) == width + 1:
            advice += " If each row starts with its name, set --index."
        raise InputError(
            f"Line {line} has {len(fields)} field{'s' * (len(fields) > 1)}, "
            f"but line {model_line} has {width}. {advice}"
        )
    if inner := [line for line in blanks if line < lines[-1]]:
        notes.append(f"Passed over blank {_line_list(inner)}.")
    return lines, sorted(dropped, key=lambda lines: lines.start)


def _pass_plain_rows(
    data: bytes, separator: str, width: int, start: int, skip: set[int]
) -> tuple[range, Iterator[Span]]:
    """The lines from `start` that need no splitting to be known for rows, and the other records."""
    starts = np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)
    # The last lines may be a footer, which is told by the rows above it.
    plain = range(start, len(starts) - 2 * FOOTER_RECORDS)
    if plain and max(skip, default=0) < start and np.diff(starts).max() <= csv.field_size_limit():
        first, stop, checked = starts[[start - 1, plain.stop - 1, -FOOTER_RECORDS - 1]]
        if are_whole_rows(data[first:checked], separator, width):
            rest = split(data[stop:], separator, plain.stop - 1)
            return plain, chain(split(data[:first], separator), rest)
    return range(0), split(data, separator)


def _swallows_rows(fields: list[str], separator: str) -> bool:
    """Whether each line of a record would be a whole row, but for two stray quotes."""
    lines = separator.join(fields).split("\n")
    return len(fields) > 1 and all(line.count(separator) == len(fields) - 1 for line in lines)


def _footer(data: bytes, tail: list[Span], width: int) -> list[Span]:
    """The last records, if they are a row of totals, or remarks after a blank line."""
    filled = [[cell for cell in map(str.strip, fields) if cell] for _, _, fields in tail]
    end = len(tail)
    for position in reversed(range(1, len(tail))):
        if width < 3 or len(filled[position]) > 1 or is_number(filled[position][0]):
            break
        if tail[position][0] > tail[position - 1][1] + 1:
            end = position
    label, *sums = filled[end - 1]
    if end > 1 and TOTAL.fullmatch(label) and any(map(is_number, sums)):
        # A label that other rows have too is a category.
        as_cell = re.compile(rb'(?<![^\n\t;|," ])%s *(?![^\n\t;|,"])' % re.escape(label.encode()))
        end -= len(as_cell.findall(data, data.find(b"\n"))) == 1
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
