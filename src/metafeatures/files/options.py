"""What a caller can say about a file, in place of each guess."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from metafeatures.cells import Spelling
from metafeatures.errors import InputError, unknown_name

Format: TypeAlias = Literal["csv", "arff", "parquet", "excel", "libsvm"]
FORMATS: tuple[Format, ...] = get_args(Format)
LISTS = ("skip_lines", "missing", "not_missing", "text", "drop")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a table. A field left at None is worked out from the file."""

    format: Format | None = None
    """By default, what the file's name or content shows."""
    encoding: str | None = None
    """The text encoding of a CSV or ARFF file."""
    separator: str | None = None
    """The character between fields. A space stands for any run of spaces and tabs."""
    decimal: str | None = None
    """The decimal mark: a point or a comma."""
    thousands: str | None = None
    """The character that groups digits."""
    header: int | None = None
    """The line that holds the column names, from 1; or 0 if there is none."""
    skip_lines: tuple[int, ...] = ()
    """Lines to pass over, from 1, such as a row of units or of totals."""
    sheet: str | None = None
    """The name of the worksheet."""
    missing: tuple[str, ...] | None = None
    """Cells that are missing, besides the usual markers."""
    day_first: bool | None = None
    """Whether 01/02/2024 is in February."""
    text: tuple[str, ...] = ()
    """Columns to keep as text, whatever they look like."""
    index: bool | None = None
    """Whether the first column holds row names, and is left out."""
    drop: tuple[str, ...] = ()
    """Columns to leave out."""
    not_missing: tuple[str, ...] = ()
    """Usual markers, such as NA, that are labels in this table."""

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise unknown_name("file format", self.format, FORMATS)
        if self.separator is not None and not re.fullmatch(r"[\x01-\t !#-~]|::", self.separator):
            raise InputError(f"The separator must be one ASCII character, not {self.separator!r}.")
        if any(isinstance(getattr(self, name), str) for name in LISTS):
            raise InputError(f"Each of {', '.join(LISTS)} takes a tuple, not one string.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.thousands not in (None, *{".", ",", " ", "'"} - {self.decimal}):
            raise InputError(
                "The thousands mark must be a point, a comma, a space or an apostrophe, "
                f"and not the decimal mark; {self.thousands!r} will not do."
            )
        if (self.header or 0) < 0 or min(self.skip_lines, default=1) < 1:
            raise InputError("Lines are numbered from 1.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise InputError(f"Unknown encoding {self.encoding!r}.") from error

    def spelling(self) -> Spelling:
        """What these options say of the cells of every column."""
        return Spelling(
            missing=frozenset(self.missing or ()),
            not_missing=frozenset(self.not_missing) - {""},
            decimal=self.decimal or {".": ",", ",": "."}.get(self.thousands or ""),
            thousands=self.thousands,
            day_first=self.day_first,
        )
