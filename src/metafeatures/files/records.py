"""Split delimited text into records, with the lines on which they stand."""

import csv
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import NamedTuple, TypeAlias

from metafeatures.errors import InputError
from metafeatures.files.numerals import is_number

# On a tie the earlier wins: commas turn up inside the fields of the others, but not the reverse.
SEPARATORS = ("\t", ";", "|", ",")
SNIFFED_RECORDS = 30
ALL_BYTES = bytes(range(256))
LINE_WITHOUT_WORDS = re.compile(rb"\n[^\w\n]*\n")

Span: TypeAlias = tuple[int, int, list[str]]
"""The first line, the last line and the fields of a record."""


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def n_filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    def __str__(self) -> str:
        text = " ".join(filter(None, self.cells))
        return f"line {self.line} ({text if len(text) <= 60 else text[:57] + '...'!r})"


def split(data: bytes, separator: str, lines_before: int = 0) -> Iterator[Span]:
    """Every record, blank ones too."""
    lines = TextIOWrapper(BytesIO(data), "utf-8", newline="\n")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    first = lines_before + 1
    try:
        for fields in reader:
            yield first, lines_before + reader.line_num, fields
            first = lines_before + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {first} has an unclosed quote or too long a cell: {error}."
        ) from error


def are_whole_rows(lines: bytes, separator: str, width: int) -> bool:
    """Whether each line is plainly one record of `width` fields, and not a blank one.

    It splits nothing, which is far quicker; so it says no to a separator between quotes.

    >>> are_whole_rows(b'1,"a"\\n2,b\\n', ",", 2), are_whole_rows(b"1,a\\n,\\n", ",", 2)
    (True, False)
    """
    if separator not in SEPARATORS:
        return False
    marks = lines.translate(None, ALL_BYTES.translate(None, f'{separator}"\n'.encode()))
    model = (separator * (width - 1) + "\n").encode()
    if marks.replace(b'""', b"") != model * marks.count(b"\n"):
        return False
    return not LINE_WITHOUT_WORDS.search(b"\n" + lines)


def first_records(data: bytes, separator: str, count: int, skip: Container[int]) -> list[Record]:
    """The first records that are neither blank nor on a line to skip, with their cells stripped."""
    records = (
        Record(line, [field.strip() for field in fields])
        for line, _, fields in split(data, separator)
        if line not in skip
    )
    return list(islice((record for record in records if any(record.cells)), count))


def usual_width(records: Iterable[Record]) -> tuple[int, int]:
    """The commonest number of fields above one, and how many records have it."""
    widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
    # On a tie the later record wins, as titles come first.
    return max(reversed(widths.items()), key=lambda item: item[1], default=(1, 0))


def guess_separator(data: bytes, skip: Container[int]) -> str:
    """The separator that gives most records the same number of fields.

    `csv.Sniffer` will not do: a title row defeats it, and it takes decimal commas for separators.

    >>> guess_separator(b"Title, 2024\\nx;y\\n1,5;2\\n3,5;4\\n", ())
    ';'
    """
    shares = {each: _share_in_step(data, each, skip) for each in SEPARATORS}
    best = max(shares, key=shares.__getitem__)
    if shares[best] <= 0.5 and _is_aligned_by_spaces(data, skip):
        return " "
    return best if shares[best] >= 0.3 else ","


def _share_in_step(data: bytes, separator: str, skip: Container[int]) -> float:
    records = _trial(data, separator, skip)
    return usual_width(records)[1] / max(len(records), 1)


def _is_aligned_by_spaces(data: bytes, skip: Container[int]) -> bool:
    records = _trial(data[: 2**20].replace(b"\t", b" ").rpartition(b"\n")[0], " ", skip)
    rows = [list(filter(None, record.cells)) for record in records]
    widths = set(map(len, rows[1:]))
    # Without a number among them, or with too few names, it is rather one column of phrases.
    return len(widths) == 1 and len(rows[0]) > 1 and any(map(is_number, rows[-1]))


def _trial(data: bytes, separator: str, skip: Container[int]) -> list[Record]:
    if separator.encode() in data:
        with suppress(InputError):
            return first_records(data, separator, SNIFFED_RECORDS, skip)
    return []
