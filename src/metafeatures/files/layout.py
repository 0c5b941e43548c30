"""Find the rows among the lines below the header.

A record is a row unless it is blank, repeats what stands above the rows, is a remark, or is a
summary at the end. Every row must have a field for each column.
"""

import re
from array import array
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from metafeatures.cells import Spelling, cleaned
from metafeatures.errors import InputError
from metafeatures.files.header import Head, is_value
from metafeatures.files.records import Record, records, split

FOOTER_RECORDS = 30
REMARK = re.compile(r"[*\u2020\u2021\u00a9#]+ ?[^\W\d]+ |\(\w\) |[^\W\d][\w ]+:( |$)|(\S+ ){4}")
SUMMARY = re.compile(
    r"((grand|sub|overall) ?)?(totals?|sum|summe|gesamt|totale|mean|average|avg|median)"
    r"( \(.*\)| all.*)?[:.*]?",
    re.IGNORECASE,
)
FURTHER_SUMMARY = re.compile(r"m(in|ax)(imum)?|count|n|sd|std(\.? ?dev)?", re.IGNORECASE)


class Rows(NamedTuple):
    text: bytes
    lines: Sequence[int]
    """The line on which each row starts."""
    notes: list[str]


def presume_rows(data: bytes, separator: str, head: Head, skip: Sequence[int]) -> Rows | None:
    """Every line below the head, unless the count of separators or the last lines speak against it.

    Most files are so regular, and then only pandas needs to split them.
    """
    first = head.rows[0].line
    text = data.split(b"\n", first - 1)[-1]
    if text.endswith(b"\n\n"):
        text = text.rstrip(b"\n") + b"\n"
    codes = np.frombuffer(text, np.uint8)
    n_lines = int(np.count_nonzero(codes == ord("\n")))
    if max(skip, default=0) >= first or separator == " ":
        return None
    if np.count_nonzero(codes == ord(separator)) != n_lines * (len(head.headings) - 1):
        return None
    start = len(text)
    for _ in range(min(n_lines, FOOTER_RECORDS // 3)):
        start = text.rfind(b"\n", 0, start - 1) + 1
    with suppress(InputError):
        if not _footer(data, list(records(text[start:], separator)), head):
            return Rows(text, range(first, first + n_lines), [])
    return None


def survey_rows(data: bytes, separator: str, head: Head, skip: Sequence[int]) -> Rows:
    """The rows, from a look at each record. pandas would pad a short one unasked."""
    width, first, skipped = len(head.headings), head.rows[0].line, set(skip)
    above = [record.filled for record in (head.header, *head.passed) if record]
    doubtful = {"", *(cells[-1] for cells in above)}
    text_lines = data.split(b"\n")
    starts, ends = array("q"), array("q")
    tail: deque[tuple[int, list[str], int]] = deque(maxlen=FOOTER_RECORDS)
    passed: dict[str, list[int]] = {"blank": [], "repeated headings on": [], "remarks on": []}
    ragged, is_suspect = {}, False
    for span in split(b"\n".join(text_lines[first - 1 :]), separator, first):
        line, fields, last_line = span
        if line in skipped:
            continue
        if len(fields) != width or fields[-1].strip() in doubtful:
            record = Record(line, cleaned(fields))
            if reason := _why_no_row(record, head, above):
                passed[reason].append(line)
                continue
            is_suspect |= len(fields) == width and not record.cells[-1]
            if len(fields) != width:
                ragged[line] = len(fields)
                is_suspect |= _has_words_for_numbers(record, head)
        if last_line > line and _swallows_rows(fields, separator):
            raise InputError(f"Line {line} opens a quote that runs on to line {last_line}.")
        starts.append(line)
        ends.append(last_line)
        tail.append(span)

    footer = _footer(data, [Record(a, cleaned(cells), b) for a, cells, b in tail], head)
    del starts[len(starts) - len(footer) :]
    if not starts:
        raise InputError("There are no rows below the column names.")
    ragged = {line: n_fields for line, n_fields in ragged.items() if line <= starts[-1]}
    passed["blank"] = [line for line in passed["blank"] if line < starts[-1]]
    notes = [f"Passed over {what} {line_list(lines)}." for what, lines in passed.items() if lines]
    notes += [f"Passed over {record}, below the rows." for record in footer]
    if ragged:
        # Some writers leave off empty last cells. They always do, and no cell changes its column.
        is_habit = 1 < len(ragged) < len(starts) and not is_suspect and separator != " "
        if not (is_habit and max(ragged.values()) < width):
            raise _ragged_error(ragged, head)
        notes.append(f"Read the absent last cells of {line_list(list(ragged))} as missing.")
    kept = (row for a, b in zip(starts, ends, strict=False) for row in text_lines[a - 1 : b])
    return Rows(b"\n".join(kept), starts, notes)


def line_list(lines: Sequence[int]) -> str:
    shown = ", ".join(map(str, lines[:5]))
    more = f" and {len(lines) - 5:,} more" if lines[5:] else ""
    return f"line{'s' * (len(lines) > 1)} {shown}{more}"


def _why_no_row(record: Record, head: Head, above: list[list[str]]) -> str | None:
    filled, width = record.filled, len(head.headings)
    if not filled:
        return "blank"
    if filled in above and not all(map(is_value, filled)):
        return "repeated headings on"
    if width == 1 or not _is_words(record.cells[0]):
        return None
    if len(record.cells) != width and record.cells[0].split()[0] == "#":
        return "remarks on"
    is_out_of_place = width > 2 and any(head.is_numeric[:1])
    # Among the rows, many words alone may be a long name whose other cells are missing.
    is_marked = len(record.cells) == 1 or ":" in filled[0] or not filled[0][0].isalpha()
    if len(filled) == 1 and (is_out_of_place or (is_marked and _is_remark(filled[0], head))):
        return "remarks on"
    return None


def _is_words(cell: str) -> bool:
    return cell == "#" or not (is_value(cell) or Spelling("number").is_missing(cell))


def _has_words_for_numbers(record: Record, head: Head) -> bool:
    pairs = zip(record.cells, head.is_numeric, strict=False)
    return len(record.filled) > 1 and any(_is_words(cell) for cell, numeric in pairs if numeric)


def _is_remark(cell: str, head: Head) -> bool:
    """Whether a cell reads like a remark, as the first cells of the rows do not."""
    others = (row.cells[0] for row in head.rows if len(row.filled) > 1 and row.cells[0] != cell)
    return bool(REMARK.match(cell)) and not any(map(REMARK.match, others))


def _footer(data: bytes, tail: list[Record], head: Head) -> list[Record]:
    """The last records, if none holds data, from the first that is a summary or a remark."""
    width, start = len(head.headings), len(tail)
    for position in reversed(range(1, len(tail)) if width > 1 else ()):
        record = tail[position]
        label, *others = record.filled
        has_values = any(map(is_value, others))
        if SUMMARY.fullmatch(label) and has_values:
            # A label that other rows have too is a category.
            cell = rb'(?<![^\n\t;|," ])%s *(?![^\n\t;|,"])' % re.escape(label.encode())
            if len(re.compile(cell).findall(data, data.find(b"\n"))) > 1:
                break
            start = position
        elif FURTHER_SUMMARY.fullmatch(label) and has_values:
            continue
        elif not _is_words(label):
            break
        elif _is_remark(label, head) and (label[-1] == ":" or not _may_be_row(record, head)):
            start = position
        elif others:
            break
        elif width > 2 and (record.line > tail[position - 1].last_line + 1 or not record.cells[1:]):
            start = position
    return tail[start:]


def _may_be_row(record: Record, head: Head) -> bool:
    if len(record.cells) != len(head.headings) or len(record.filled) == 1:
        return False
    return any(map(is_value, record.cells)) or not _has_words_for_numbers(record, head)


def _swallows_rows(fields: list[str], separator: str) -> bool:
    """Whether each line of a record would be a whole row, but for two stray quotes."""
    lines = separator.join(fields).split("\n")
    return len(fields) > 1 and all(line.count(separator) == len(fields) - 1 for line in lines)


def _ragged_error(ragged: dict[int, int], head: Head) -> InputError:
    width = len(head.headings)
    line = next((line for line, n_fields in ragged.items() if n_fields > width), min(ragged))
    advice = "Correct it, or pass over it with --skip-line."
    if line == head.rows[0].line and ragged[line] == width + 1:
        advice += " If each row starts with its name, set --index."
    return InputError(
        f"Line {line} has {ragged[line]} field{'s' * (ragged[line] > 1)}, "
        f"but line {(head.header or head.rows[0]).line} has {width}. {advice}"
    )
