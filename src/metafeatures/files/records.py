"""Split delimited text into records, with the lines on which they stand."""

import csv
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import NamedTuple

from metafeatures.errors import InputError
from metafeatures.files.numerals import is_number

# On a tie the earlier wins: commas turn up inside the fields of the others, but not the reverse.
SEPARATORS = ("\t", ";", "|", ",")
SNIFFED_RECORDS = 30


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def n_filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    def __str__(self) -> str:
        text = " ".join(filter(None, self.cells))
        return f"line {self.line} ({text if len(text) <= 60 else text[:57] + '...'!r})"


def split(data: bytes, separator: str) -> Iterator[tuple[int, int, list[str]]]:
    """The first line, the last line and the fields of each record."""
    lines = TextIOWrapper(BytesIO(data), "utf-8", newline="\n")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    first = 1
    try:
        for fields in reader:
            yield first, reader.line_num, fields
            first = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {first} opens a quote that never closes: {error}.") from error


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
    best, best_share = ",", 0.0
    for separator in (*SEPARATORS, " "):
        if data.find(separator.encode(), 0, 2**20) < 0 or (separator == " " and best_share > 0.5):
            continue
        try:
            records = first_records(data, separator, SNIFFED_RECORDS, skip)
        except InputError:
            continue
        share = usual_width(records)[1] / max(len(records), 1)
        if separator == " ":  # A lone column of phrases is likelier, unless numbers line up.
            rows = [list(filter(None, record.cells)) for record in records]
            share = (
                len(set(map(len, rows))) == 1 and len(rows[0]) > 1 and any(map(is_number, rows[-1]))
            )
        if share > best_share and (separator == "," or share >= 0.3):
            best, best_share = separator, share
    return best
