"""How a column's values are written, and reading each cell, on its own, by that."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.cells.dates import parse_date, parse_duration
from metafeatures.cells.numerals import CURRENCY, decimal_mark, parse_number, split_unit
from metafeatures.errors import InputError

Kind: TypeAlias = Literal["number", "date", "time", "boolean", "text"]

MARKERS = frozenset(
    {"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N"}
)
# Among text these may well be labels, so they are missing only among other kinds of value.
PLACEHOLDER = re.compile(
    r"[-\u2013\u2014\u2026.*:?_/#]+|none|n[./]?a\.?|-?nan|null|missing|unknown"
    r"|#(?:div/0|value|ref|name|num|null)[!?]",
    re.IGNORECASE,
)
BOOLEANS = {"true": True, "false": False}
FLAGS = BOOLEANS | {"yes": True, "no": False, "1": True, "0": False, "1.0": True, "0.0": False}
WHOLE = re.compile(r"[-+]?[0-9]+")
DTYPES = {"number": "f8", "date": "M8[us]", "time": "m8[us]"}


def clean(cell: str) -> str:
    """A cell without surrounding spaces or invisible marks, and with accents in one spelling."""
    if cell.isascii():
        return cell.strip()
    return unicodedata.normalize("NFC", cell.replace("\ufeff", "").replace("\u200b", "").strip())


def cleaned(cells: list[str]) -> list[str]:
    """Each cell cleaned."""
    return list(map(str.strip if "".join(cells).isascii() else clean, cells))


class Cells:
    """A column, held as its distinct cells. `lines` says where the rows of a file start."""

    def __init__(self, name: object, column: Any, lines: Sequence[int] | None = None) -> None:
        self.name, self.lines = name, lines
        try:
            codes, distinct = pd.factorize(column)
        except (TypeError, NotImplementedError) as error:
            raise InputError(
                f"Column {name!r} holds nested values, such as lists. "
                "Spread them over columns of their own, or drop it."
            ) from error
        self.codes: NDArray[np.intp] = codes
        is_temporal = distinct.dtype.kind in "mM"  # NumPy would list those as whole numbers.
        self.originals: list[Any] = (pd.Index(distinct) if is_temporal else distinct).tolist()
        self.texts = cleaned(list(map(str, self.originals)))
        self.counts: list[int] = np.bincount(self.codes + 1)[1:].tolist()

    def spread(self, values: Sequence[Any], dtype: Any, missing: Any = None) -> NDArray[Any]:
        """A value for each row, from one for each distinct cell."""
        return np.array([*values, missing], dtype).take(self.codes)

    def refuse(self, text: str, problem: str, remedy: str) -> InputError:
        """The error for the first cell with this text. `remedy` is the one for a file."""
        row = int((self.codes == self.texts.index(text)).argmax())
        if self.lines is None:
            where = f"Row {row + 1}"
            remedy = "Correct it, convert the column yourself, or declare it categorical."
        else:
            where = f"Line {self.lines[row]}"
        return InputError(f"{where}, column {self.name!r}: {text[:60]!r} {problem}. {remedy}")


class Spelling(NamedTuple):
    """All that it takes to read a cell of a column without seeing the others."""

    kind: Kind = "text"
    missing: frozenset[str] = frozenset()
    """Cells that are missing, besides the usual markers."""
    not_missing: frozenset[str] = frozenset()
    """Markers that are labels here."""
    decimal: str | None = None
    thousands: str | None = None
    unit: str = ""
    day_first: bool | None = None
    short_is_minutes: bool = False
    """Whether 59:30 is minutes and seconds."""

    @property
    def is_plain_number(self) -> bool:
        """Whether a number that is stored as one may be taken as it stands."""
        return self.kind == "number" and self.unit != "%"

    def is_missing(self, text: str) -> bool:
        if text in self.not_missing:
            return False
        if text in MARKERS or text in self.missing:
            return True
        return self.kind != "text" and PLACEHOLDER.fullmatch(text) is not None

    def missing_among(self, texts: list[str]) -> set[str]:
        """The cells that `is_missing`, found in one sweep."""
        found = {*(MARKERS | self.missing).intersection(texts)}
        if self.kind != "text":
            found.update(filter(PLACEHOLDER.fullmatch, texts))
        return found - self.not_missing

    def parse(self, text: str) -> Any:
        """The value that a cell spells, or None if it does not fit."""
        if self.kind == "date":
            return parse_date(text, self.day_first)
        if self.kind == "time":
            return parse_duration(text, self.short_is_minutes)
        if self.kind == "boolean":
            return BOOLEANS.get(text.lower())
        number, unit = parse_number(text, self.decimal or ".", self.thousands), ""
        if number is None:
            text, unit = split_unit(text)
            number = parse_number(text, self.decimal or ".", self.thousands)
        if unit == self.unit or (not self.unit and CURRENCY.fullmatch(unit)):
            return number
        # Among percentages, a bare 0.5 could be a half or half of one percent.
        return None if unit or (self.unit == "%" and number != 0) else number

    def read(self, cells: Cells) -> NDArray[Any]:
        """A column of new numbers, dates or times. No cell's value depends on another."""
        values = [
            None if self.is_missing(text) else self._read_alone(cells, text, original)
            for original, text in zip(cells.originals, cells.texts, strict=True)
        ]
        return cells.spread(values, DTYPES[self.kind])

    def _read_alone(self, cells: Cells, text: str, original: object) -> Any:
        """What the training rows left open, the cell must settle by itself."""
        readings = [self]
        if self.kind == "date" and self.day_first is None and "." not in text[:3]:
            readings.append(self._replace(day_first=True))
        elif self.kind == "number" and not isinstance(original, str):
            readings = [self._replace(decimal=".", thousands=None)]
        elif self.kind == "number" and self.decimal is None and "," in text:
            readings = [self._replace(decimal=mark) for mark in decimal_mark([text]) or ".,"]
        values = {reading.parse(text) for reading in readings} - {None}
        if len(values) > 1:
            raise self.ambiguity(cells, text)
        if not values:
            raise self.misfit(cells, text)
        return values.pop()

    def ambiguity(self, cells: Cells, text: str) -> InputError:
        """The error for a cell such as 1,234 or 01/02/2024."""
        if self.kind == "date":
            return cells.refuse(text, "is an ambiguous date", "Set --day-first or --month-first.")
        return cells.refuse(text, "may have a decimal mark or a thousands mark", "Set --decimal.")

    def misfit(self, cells: Cells, text: str) -> InputError:
        """The error for a cell that is not of this kind."""
        column = f"{self.kind}s" + (f" in {self.unit!r}" if self.unit else "")
        if self.kind == "number" and re.fullmatch(r"-?\d*[.,][\d.,]+", text) and self.unit != "%":
            column += f" with the decimal mark {self.decimal or '.'!r} (--decimal)"
        return cells.refuse(
            text,
            f"does not fit a column of {column}",
            "Correct it, name it with --missing, pass over it with --skip-line, "
            "or keep the column as text with --text.",
        )
