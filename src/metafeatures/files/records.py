"""Split delimited text into records, with the lines on which they stand."""

import csv
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import NamedTuple

from metafeatures.cells import cleaned
from metafeatures.cells.numerals import is_number
from metafeatures.errors import InputError

# On a tie the earlier wins: commas turn up inside the fields of the others, but not the reverse.
SEPARATORS = ("\t", ";", "|", ",", "::")
SNIFFED_RECORDS, SNIFFED_BYTES = 30, 2**20


class Record(NamedTuple):
    line: int
    cells: list[str]
    last_line: int = 0

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def __str__(self) -> str:
        text = " ".join(self.filled)
        return f"line {self.line} ({text if len(text) <= 60 else text[:57] + '...'!r})"


def normalise(data: bytes, separator: str) -> tuple[bytes, str]:
    """The text with a separator of one character, which is all that CSV parsers take."""
    if separator == " ":
        return b"\n".join(map(bytes.rstrip, data.replace(b"\t", b" ").split(b"\n"))), " "
    return (data.replace(b"::", b"\x1f"), "\x1f") if separator == "::" else (data, separator)


def split(data: bytes, separator: str, line: int = 1) -> Iterator[tuple[int, list[str], int]]:
    """The first line, the raw fields and the last line of every record, blank ones too."""
    lines = TextIOWrapper(BytesIO(data), "utf-8", newline="\n")
    reader, before = csv.reader(lines, delimiter=separator, skipinitialspace=True), line - 1
    try:
        for fields in reader:
            yield line, fields, before + reader.line_num
            line = before + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line} has an unclosed quote or too long a cell: {error}."
        ) from error


def records(data: bytes, separator: str, skip: Container[int] = ()) -> Iterator[Record]:
    """The records that are neither blank nor on a line to skip, with their cells cleaned."""
    for line, fields, last_line in split(data, separator):
        if line not in skip and any(cells := cleaned(fields)):
            yield Record(line, cells, last_line)


def usual_width(sample: Iterable[Record]) -> tuple[int, int]:
    """The commonest number of fields above one, and how many records have it."""
    widths = Counter(len(record.cells) for record in sample if len(record.cells) > 1)
    # On a tie the later record wins, as titles come first.
    return max(reversed(widths.items()), key=lambda item: item[1], default=(1, 0))


def guess_separator(data: bytes, skip: Container[int]) -> str:
    """The separator that gives most records the same number of fields.

    `csv.Sniffer` will not do: a title row defeats it, and it takes decimal commas for separators.

    >>> guess_separator(b"Title, 2024\\nx;y\\n1,5;2\\n3,5;4\\n", ())
    ';'
    """
    start = data[: data.find(b"\n", SNIFFED_BYTES // 64) + 1 or None]
    if start.count(b"\n") < 2 * SNIFFED_RECORDS:
        start = data[: data.find(b"\n", SNIFFED_BYTES) + 1 or None]
    trials = {each: _trial(start, each, skip) for each in SEPARATORS}
    shares = {each: usual_width(trial)[1] / max(len(trial), 1) for each, trial in trials.items()}
    best = max(shares, key=shares.__getitem__)
    is_clear = shares[best] > 0.5
    if is_clear and best == "\t":
        is_clear = not any(map(_holds_several_numbers, trials[best][-1].cells))
    if not is_clear and _is_aligned(_trial(start.replace(b"\t", b" "), " ", skip)):
        return " "
    # Rows may leave off their empty last cells, and still all hold the separator.
    is_everywhere = all(len(record.cells) > 1 for record in trials[best] or [Record(0, [])])
    return best if shares[best] >= 0.3 or is_everywhere else ","


def _trial(start: bytes, separator: str, skip: Container[int]) -> list[Record]:
    if separator.encode() in start:
        with suppress(InputError):
            return list(islice(records(*normalise(start, separator), skip), SNIFFED_RECORDS))
    return []


def _holds_several_numbers(cell: str) -> bool:
    return " " in cell and not is_number(cell) and all(map(is_number, cell.split()))


def _is_aligned(trial: list[Record]) -> bool:
    """Without a number among them, the fields are rather the words of one column of phrases."""
    width, _ = usual_width(trial)
    rows = [record for record in trial[1:] if len(record.cells) == width]
    if not rows or not any(map(is_number, rows[-1].cells)):
        return False
    is_numeric = all(map(is_number, rows[-1].cells))
    return (
        len(rows) > len(trial) / 2
        if is_numeric and width > 2
        else (len(rows) == len(trial) - 1 and len(trial[0].cells) > 1)
    )
