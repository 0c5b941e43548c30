"""Dates as people spell them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import cache

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}\.?"
YEAR = r"(?:\d{4}|\d\d)"
DAYS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    rf"\d\d?[-/]\d\d?[-/]{YEAR}",
    r"\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d",  # Not 1.2.10, which is a version.
    rf"\d\d?[-/ ]{MONTH}[-/ ]{YEAR}",
    rf"{MONTH} \d\d?,? \d{{4}}",
)
CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d(?::?\d\d)?))?"
DATE = re.compile(rf"(?P<day>{'|'.join(DAYS)})(?:(?:t|,? +)(?P<clock>{CLOCK}))?", re.I | re.ASCII)
FIRST_TWO_DIGIT_YEAR = 1969  # As in POSIX.


def parse_dates(cells: Sequence[str], day_first: bool | None) -> list[datetime | None]:
    """The moment that each cell spells, or None. A time with an offset becomes UTC.

    If `day_first` is None, dates with points have the day first, and others the month.

    >>> [str(moment) for moment in parse_dates(["2/1/24", "3 Jan 2024 1:30 pm", "4/13/24"], True)]
    ['2024-01-02 00:00:00', '2024-01-03 13:30:00', 'None']
    """
    read_day, read_clock = cache(_day), cache(_clock)
    moments: list[datetime | None] = []
    for cell in cells:
        moment = None
        if match := DATE.fullmatch(cell):
            with suppress(ValueError, OverflowError):
                day, clock = read_day(match["day"], day_first), read_clock(match["clock"])
                moment = as_utc(datetime.combine(day, clock))
        moments.append(moment)
    return moments


def as_utc(moment: datetime) -> datetime:
    """The same moment with no time zone: in UTC, if it had one."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _day(text: str, day_first: bool | None) -> date:
    first, second, last = re.findall(r"\w+", text.lower())
    if first.isdigit() and len(first) == 4:
        return date(int(first), int(second), int(last))
    if day_first is None:
        day_first = "." in text
    if second.isalpha() or (day_first and first.isdigit()):
        first, second = second, first
    month = int(first) if first.isdigit() else MONTHS.index(first[:3]) + 1
    year = int(last)
    if len(last) == 2:
        year = FIRST_TWO_DIGIT_YEAR + (year - FIRST_TWO_DIGIT_YEAR) % 100
    return date(year, month, int(second))


def _clock(text: str | None) -> time:
    if text is None:
        return time()
    hour, rest = text.upper().replace(" ", "").replace("UTC", "Z").split(":", 1)
    hours = int(hour)
    if "M" in rest:
        hours = hours % 12 + (12 if "PM" in rest else 0)
    return time.fromisoformat(f"{hours:02}:{re.sub('[AP]M', '', rest)}")
