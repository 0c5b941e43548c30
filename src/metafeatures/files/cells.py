"""Give a type to a column of text cells, or name the cell that stands in the way."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Mask
from metafeatures.errors import InputError
from metafeatures.files.dates import DATE, parse_dates
from metafeatures.files.numerals import DECORATED, parse_number, split_unit
from metafeatures.files.options import ReadOptions

GAPS = ("?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N")
# Among text these may well be labels, so they are gaps only among numbers, dates and booleans.
LIKELY_GAPS = frozenset(
    {"none", "na", "n.a.", "nan", "null", "missing", "-", "--", "\u2013", "\u2014", ".", ".."}
    | {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
BOOLEANS = {"true": True, "false": False}
REGION_CODE = re.compile(r"[A-Z]{2}|EMEA|APAC|LATAM")
STRAY_SHARE = 0.2
FEW_LABELS = 30
COMMON_LABEL_ROWS = 3


class Column:
    """A column of text, held as its distinct cells in order of appearance."""

    def __init__(self, name: str, cells: "pd.Series[Any]") -> None:
        self.name = name
        self.codes, distinct = pd.factorize(cells.to_numpy(object), use_na_sentinel=False)
        self.cells = [clean(cell) if isinstance(cell, str) else "" for cell in distinct]
        self.counts = np.bincount(self.codes)

    def spread(self, values: Sequence[Any], dtype: Any) -> NDArray[Any]:
        """A value for each row, from one for each distinct cell."""
        return np.array(values, dtype)[self.codes]


def clean(cell: str) -> str:
    """A cell without surrounding spaces, and with accents in one spelling."""
    return unicodedata.normalize("NFC", cell.strip())


def usual_gaps(options: ReadOptions) -> frozenset[str]:
    """The cells that are gaps in a column of any type."""
    return frozenset(("", *(GAPS if options.missing is None else options.missing)))


@dataclass
class Typist:
    """Types the columns of one file, and keeps notes of what it decided."""

    options: ReadOptions
    decimal: str | None
    """None if nothing in the file tells."""
    lines: Sequence[int]
    """The line on which each row starts."""
    notes: list[str] = field(default_factory=list)

    def convert(self, column: Column) -> Any:
        """The column as an array of booleans, numbers, dates or text."""
        gaps = usual_gaps(self.options)
        if column.name in self.options.text:
            return self._text(column, gaps)
        likely = LIKELY_GAPS if self.options.missing is None else ()
        unusual = {cell for cell in column.cells if cell.lower() in likely} - gaps
        cells = ["" if cell in gaps or cell in unusual else cell for cell in column.cells]
        if not any(cells) and not unusual:
            return np.full(len(column.codes), np.nan)
        for read in (self._booleans, self._dates, self._numbers) if any(cells) else ():
            if (values := read(column, cells)) is not None:
                if unusual:
                    self.notes.append(f"Read {_listed(unusual)} as a gap in {column.name!r}.")
                return values
        return self._text(column, gaps)

    def _booleans(self, column: Column, cells: list[str]) -> Any:
        if not all(cell.lower() in BOOLEANS for cell in cells if cell):
            return None
        values = [BOOLEANS.get(cell.lower()) for cell in cells]
        if None in values:
            return pd.array(values, dtype="boolean")[column.codes]
        return column.spread(values, bool)

    def _dates(self, column: Column, cells: list[str]) -> Any:
        if _share(column, cells, [DATE.fullmatch(cell) for cell in cells]) <= 0.5:
            return None
        moments = self._moments(column, cells)
        if _share(column, cells, moments) <= 0.5:
            return None
        if (strays := _strays(cells, moments)).any():
            raise self._stray_error(column, strays, "dates")
        return pd.DatetimeIndex(moments).to_numpy()[column.codes]

    def _moments(self, column: Column, cells: list[str]) -> list[datetime | None]:
        moments = parse_dates(cells, self.options.day_first)
        if self.options.day_first is not None or all(cell[:4].isdigit() for cell in cells if cell):
            return moments
        day_first = parse_dates(cells, True)
        if day_first.count(None) < moments.count(None):
            return day_first
        if day_first.count(None) == moments.count(None) and day_first != moments:
            where = self._where(column, np.array(day_first) != np.array(moments))
            raise InputError(f"{where} is an ambiguous date. Set --day-first or --month-first.")
        return moments

    def _numbers(self, column: Column, cells: list[str]) -> Any:
        decimal, thousands = self.decimal or ".", self.options.thousands
        digits = [
            cell[:1].isdigit() or cell[-1:].isdigit() or "inf" in cell.lower() for cell in cells
        ]
        if not any(digits) and not any(map(DECORATED.fullmatch, cells)):
            return None
        numbers = [parse_number(cell, decimal, thousands) for cell in cells]
        unit = ""
        if _share(column, cells, numbers) <= 0.5:
            parts = [split_unit(cell) for cell in cells]
            if len(units := {unit for _, unit in parts} - {""}) == 1:
                cells, (unit,) = [number for number, _ in parts], units
                numbers = [parse_number(cell, decimal, thousands) for cell in cells]
        if _strays(cells, numbers).any():
            self._judge_strays(column, cells, numbers, unit)
            return None

        grouper = "," if decimal == "." else "."
        if (grouped := np.array([grouper in cell for cell in cells])).any() and not thousands:
            if self.decimal is None:
                raise self.ambiguous_number(column, grouped)
            self.notes.append(f"Read {grouper!r} as a thousands mark in {column.name!r}.")
        if unit:
            self.notes.append(f"Read {column.name!r} as numbers, without the unit {unit!r}.")
        if all(cell.lstrip("+-").isdigit() and len(cell) < 19 for cell in cells):
            return column.spread([int(cell) for cell in cells], np.int64)
        return column.spread(numbers, float)

    def _judge_strays(
        self, column: Column, cells: list[str], numbers: list[float | None], unit: str
    ) -> None:
        """Refuse a quantity with cells that are not numbers; let labels through."""
        strays = _strays(cells, numbers)
        fractions = [DECORATED.fullmatch(cell) for cell in cells]
        share, counts = _share(column, cells, numbers), column.counts[strays]
        if max(share, _share(column, cells, fractions)) <= 0.5:
            return
        few_recurring = len(cells) <= min(FEW_LABELS, len(column.codes) / 2) and counts.min() > 1
        are_levels = few_recurring and (bool(unit) or not any(fractions))  # 0, 1, 2, 3+
        are_codes = counts.sum() > 1 and share < 1 - STRAY_SHARE and not any(fractions)  # 17, A5
        if not (are_levels or are_codes):
            raise self._stray_error(column, strays, "numbers")
        example = column.cells[strays.argmax()]
        self.notes.append(f"Read {column.name!r} as text: it has labels such as {example!r}.")

    def _text(self, column: Column, gaps: frozenset[str]) -> NDArray[Any]:
        distinct = set(column.cells)
        labels = distinct - gaps
        if "NA" in distinct & gaps and self.options.missing is None and _are_regions(labels):
            gaps -= {"NA"}
            self.notes.append(
                f"Kept 'NA' as a label in {column.name!r}, like its other codes. "
                "If it is a gap, set --missing NA."
            )
        if column.name not in self.options.text and (alike := _lookalikes(labels)):
            self._judge_lookalikes(column, alike)
        if markers := distinct & gaps - {""}:
            self.notes.append(f"Read {_listed(markers)} as a gap in {column.name!r}.")
        return column.spread([np.nan if cell in gaps else cell for cell in column.cells], object)

    def _judge_lookalikes(self, column: Column, alike: set[str]) -> None:
        """Refuse a lone misspelling of a common label, which would count as a class of its own."""
        cells = np.array(column.cells, object)
        counts = {label: column.counts[cells == label].sum() for label in alike}
        rare, common = sorted(counts, key=counts.__getitem__)
        if counts[rare] == 1 and counts[common] >= COMMON_LABEL_ROWS and len(common) > 1:
            raise InputError(
                f"{self._where(column, cells == rare)} looks like a slip for {common!r}. "
                "Correct it, or keep both labels with --text."
            )
        self.notes.append(f"Kept {_listed(alike)} as different labels in {column.name!r}.")

    def ambiguous_number(self, column: Column, which: Mask) -> InputError:
        """The error for a cell such as 1,234."""
        where = self._where(column, which)
        return InputError(f"{where} may have a decimal mark or a thousands mark. Set --decimal.")

    def _stray_error(self, column: Column, strays: Mask, kind: str) -> InputError:
        cell = column.cells[strays.argmax()]
        other_mark = kind == "numbers" and re.fullmatch(r"-?[\d.,]+", cell)
        return InputError(
            f"{self._where(column, strays)} does not fit a column of {kind}"
            + (f" with the decimal mark {self.decimal or '.'!r} (--decimal)" if other_mark else "")
            + ". Correct it, call it a gap with --missing, pass over it with --skip-line, "
            "or keep the column as text with --text."
        )

    def _where(self, column: Column, which: Mask) -> str:
        row = int(which[column.codes].argmax())
        cell = column.cells[column.codes[row]]
        return f"Line {self.lines[row]}, column {column.name!r}: {cell[:60]!r}"


def _share(column: Column, cells: list[str], values: Sequence[object]) -> float:
    """The fraction of filled rows whose cell has a value."""
    with_value = column.counts[[value is not None for value in values]].sum()
    return float(with_value / column.counts[list(map(bool, cells))].sum())


def _strays(cells: list[str], values: Sequence[object]) -> Mask:
    return np.array(
        [bool(cell) and value is None for cell, value in zip(cells, values, strict=True)]
    )


def _are_regions(labels: set[str]) -> bool:
    return bool(labels - {"NO", "OK"}) and all(map(REGION_CODE.fullmatch, labels))


def _lookalikes(labels: set[str]) -> set[str]:
    """Two labels of a category that differ only in case, width or a final point."""
    seen: dict[str, str] = {}
    for label in sorted(labels) if len(labels) <= FEW_LABELS else ():
        other = seen.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if other != label:
            return {other, label}
    return set()


def _listed(cells: set[str] | frozenset[str]) -> str:
    return " and ".join(map(repr, sorted(cells)))
