"""Numbers as people spell them: either decimal mark, grouped digits, a currency or a unit."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import NamedTuple

ENOUGH_VOTES = 25
# A minus sign, a dash, a curly apostrophe, unbreakable spaces, and the full-width ,-./0-9.
PLAIN = str.maketrans("\u2212\u2013\u2019\u00a0\u202f\u2009", "--'   ") | {
    0xFEE0 + code: code for code in range(ord(","), ord("9") + 1)
}
CURRENCY = re.compile(r"(?:US|R)?\$|[£¥€₹]|(?:USD|EUR|GBP|CHF) ")
EXPONENTS = {"k": 3, "K": 3, "m": 6, "M": 6, "B": 9, "bn": 9}
AFFIXED = re.compile(
    rf"(?P<sign>[-+(]?)(?P<before>{CURRENCY.pattern}|) ?(?P<number>-?[\d.,' ]*\d)"
    rf"(?P<after> ?(?:{CURRENCY.pattern}|%|°[CF]?)|(?P<word> ?[^\W\d][\w/]{{0,7}})|)(?P<end>\)?)"
)


class Amount(NamedTuple):
    number: str
    unit: str = ""


@cache
def _pattern(decimal: str, thousands: str | None) -> re.Pattern[str]:
    groupers = re.escape(thousands or ".,' ".replace(decimal, ""))
    point = re.escape(decimal)
    groups = r"(?:\d\d(?P=group))*\d{3}(?:(?P=group)\d{3})*"  # Pairs are the Indian way.
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?P<group>[{groupers}]){groups})"
    finite = rf"(?:{whole}(?:{point}\d*)?|{point}\d+)(?:e[-+]?\d+)?"
    return re.compile(rf"[-+]?(?:{finite}|inf|infinity)", re.IGNORECASE | re.ASCII)


def parse_number(cell: str, decimal: str, thousands: str | None = None) -> float | None:
    """The number that a cell spells with this decimal mark, if it spells one.

    >>> [parse_number(cell, ",") for cell in ("1,5", "1.234,5", "1 234", "1.5")]
    [1.5, 1234.5, 1234.0, None]
    """
    if not cell.isascii():
        cell = cell.translate(PLAIN)
    match = _pattern(decimal, thousands).fullmatch(cell)
    if match is None:
        return None
    if match["group"]:
        cell = cell.replace(match["group"], "")
    return float(cell.replace(decimal, "."))


def split_unit(cell: str) -> Amount:
    """A cell's number, and its currency or unit. Money may be in brackets, or in thousands.

    >>> [tuple(split_unit(cell)) for cell in ("($4.50)", "$2.5M", "12 months", "4B")]
    [('-4.50', '$'), ('2.5e6', '$'), ('12', 'month'), ('4B', '')]
    """
    match = AFFIXED.fullmatch(cell if cell.isascii() else cell.translate(PLAIN))
    if match is None:
        return Amount(cell)
    sign, before, number, after, word, end = match.groups("")
    if (sign == "(") != bool(end) or (end and not CURRENCY.search(cell)):
        return Amount(cell)
    if before and word.strip() in EXPONENTS:
        number, after = f"{number}e{EXPONENTS[word.strip()]}", ""
    elif number.isdigit() and word[:1].isalpha():  # 3rd and 4B are labels.
        return Amount(cell)
    unit = (before + after).strip()
    return Amount(sign.replace("(", "-") + number, unit.removesuffix("s") if unit[3:] else unit)


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark of most of the cells that can be read in only one way, if there are any.

    >>> decimal_mark(["1.234", "2,5"]), decimal_mark(["1.234", "7"]), decimal_mark(["$1,234"])
    (',', None, '.')
    """
    marks = (_only_mark(cell) for cell in cells if "." in cell or "," in cell)
    votes = Counter(islice(filter(None, marks), ENOUGH_VOTES))
    return max(".,", key=votes.__getitem__) if votes else None


def _only_mark(cell: str) -> str | None:
    number, unit = split_unit(cell)
    fitting = [mark for mark in ".," if parse_number(number, mark) is not None]
    if len(fitting) == 2 and "," in number and CURRENCY.fullmatch(unit) and "e" not in number:
        return "."  # Money does not have three decimals.
    return fitting[0] if len(fitting) == 1 else None
