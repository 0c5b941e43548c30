"""Keep users' text from being taken for a command by whatever shows it."""

import re
from typing import Any

_FORMULA_START = re.compile(r"\s*[=+\-@]")
_SIGNS_ONLY = re.compile(r"[\s=+\-@<>/*?]*")
_SIGNED_NUMBER = re.compile(r" *[+-] ?[$€£¥]?[.,]?\d[\d.,' ]*+(e[+-]?\d+)? ?[%$€£¥]? *", re.I)


def spreadsheet_cell(cell: Any) -> Any:
    """The cell, with a leading `'` if it is text that a spreadsheet would run as a formula.

    >>> [spreadsheet_cell(cell) for cell in ("=A1", "-1+2", "-17", "+", -1.5)]
    ["'=A1", "'-1+2", '-17', '+', -1.5]
    """
    if not isinstance(cell, str) or not _FORMULA_START.match(cell):
        return cell
    return cell if _SIGNS_ONLY.fullmatch(cell) or _SIGNED_NUMBER.fullmatch(cell) else f"'{cell}"


def printable(text: str) -> str:
    """Keeps a file's or a column's name from steering the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
