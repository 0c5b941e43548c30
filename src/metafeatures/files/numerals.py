"""Numbers as people spell them: either decimal mark, grouped digits, a currency or a unit."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

MARKS = (".", ",")
ENOUGH_VOTES = 25
# A minus sign, a curly apostrophe, unbreakable spaces, and the full-width ,-./0-9.
SPELLINGS = str.maketrans("\u2212\u2019\u00a0\u202f", "-'  ") | {
    0xFEE0 + code: code for code in range(ord(","), ord("9") + 1)
}
CURRENCY = "[$£¥€₹]"
AFFIXED = re.compile(
    rf"(?P<sign>[-+]?)(?P<before>{CURRENCY}?) ?(?P<number>-?[\d.,' ]*\d)"
    rf"(?P<after> ?(?:{CURRENCY}|%|°[CF]?)|(?P<word> ?[^\W\d][\w/]{{0,7}})|)"
)
# A fraction with something around it, as in "(4.5)" or "<0.5": never a label.
DECORATED = re.compile(r"\W{0,3}\d+(?:[.,' ]\d{3})*[.,]\d+\D{0,8}")


@cache
def _pattern(decimal: str, thousands: str | None) -> re.Pattern[str]:
    groupers = re.escape(thousands or ".,' ".replace(decimal, ""))
    point = re.escape(decimal)
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?P<group>[{groupers}])\d{{3}}(?:(?P=group)\d{{3}})*)"
    finite = rf"(?:{whole}(?:{point}\d*)?|{point}\d+)(?:e[-+]?\d+)?"
    return re.compile(rf"[-+]?(?:{finite}|inf|infinity)", re.IGNORECASE | re.ASCII)


def parse_number(cell: str, decimal: str, thousands: str | None = None) -> float | None:
    """The number that a cell spells with this decimal mark, if it spells one.

    >>> [parse_number(cell, ",") for cell in ("1,5", "1.234,5", "1 234", "1.5")]
    [1.5, 1234.5, 1234.0, None]
    """
    if not cell.isascii():
        cell = cell.translate(SPELLINGS)
    match = _pattern(decimal, thousands).fullmatch(cell)
    if match is None:
        return None
    if match["group"]:
        cell = cell.replace(match["group"], "")
    return float(cell.replace(decimal, "."))


def split_unit(cell: str) -> tuple[str, str]:
    """A cell without its currency or unit, and that unit.

    >>> split_unit("-$4.50"), split_unit("12 kg"), split_unit("R60")
    (('-4.50', '$'), ('12', 'kg'), ('R60', ''))
    """
    match = AFFIXED.fullmatch(cell.translate(SPELLINGS))
    # A whole number with letters joined on, such as 3rd or 4B, is a label.
    if match is None or (match["number"].isdigit() and (match["word"] or " ")[0] != " "):
        return cell, ""
    return match["sign"] + match["number"], (match["before"] + match["after"]).strip()


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark of most of the cells that can be read in only one way, if there are any.

    >>> decimal_mark(["1.234", "2,5"]), decimal_mark(["1.234", "7"])
    (',', None)
    """
    votes: Counter[str] = Counter()
    for cell in cells:
        if "." in cell or "," in cell:
            number = split_unit(cell)[0]
            fitting = [mark for mark in MARKS if parse_number(number, mark) is not None]
            if len(fitting) == 1:
                votes.update(fitting)
                if votes.total() == ENOUGH_VOTES:
                    break
    return max(MARKS, key=votes.__getitem__) if votes else None
