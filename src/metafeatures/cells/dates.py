"""Say which cells are dates or times. dateutil, which takes any number for a date, parses them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from dateutil import parser

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DAY, YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:\d{4}|\d\d)"
MONTH_ONLY = re.compile(rf"[12]\d{{3}}[-/]\d\d|\d\d?/[12]\d{{3}}|{MONTH}[- ]\d{{4}}", re.I)
DAYS = (
    rf"\d{{4}}[-/.](?:\d\d?|{MONTH})[-/.]\d\d?",
    rf"\d\d?[-/]\d\d?[-/]{YEAR}",
    r"\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d",  # Not 1.2.10, which is a version.
    rf"{DAY}[-/. ]{{0,2}}{MONTH}[-/, ]{{0,2}}{YEAR}",
    rf"{MONTH} {DAY},? \d{{4}}",
    MONTH_ONLY.pattern,
)
CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?))?"
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
DATE = re.compile(rf"(?:{WEEKDAY})?({'|'.join(DAYS)})(?:(?:t|,? +)({CLOCK}))?", re.I | re.ASCII)
DURATION = re.compile(
    r"(?:(-?\d{1,6}) days?,? \+?)?(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?( ?[ap]m)?", re.I
)
FIRST_OF_JANUARY = datetime(2000, 1, 1)


class _PosixYears(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """dateutil's own choice of century moves with today's date."""
        return year if century_specified or year >= 100 else 1969 + (year - 1969) % 100


PARSER = parser.parser(_PosixYears())


def parse_date(cell: str, day_first: bool | None) -> datetime | None:
    """The moment that a cell spells, if any. A time with an offset becomes UTC.

    If `day_first` is None, dates with points have the day first, and others the month.

    >>> [str(parse_date(cell, True)) for cell in ["2/1/24", "3 Jan 2024 1:30 pm", "4/13/24"]]
    ['2024-01-02 00:00:00', '2024-01-03 13:30:00', 'None']
    """
    if match := DATE.fullmatch(cell):
        with suppress(ValueError, OverflowError):
            return as_utc(datetime.combine(_day(match[1], day_first), _clock(match[2] or "00:00")))
    return None


def parse_duration(cell: str, short_is_minutes: bool = False) -> timedelta | None:
    """The time since midnight, or the duration, that a cell spells, if any.

    >>> [str(parse_duration(cell)) for cell in ["1:30 pm", "26:00:05", "16:9"]]
    ['13:30:00', '1 day, 2:00:05', 'None']
    """
    if not (match := DURATION.fullmatch(cell)):
        return None
    days, hours, minutes, seconds = (float(part or 0) for part in match.groups()[:4])
    if match[5]:
        hours = hours % 12 + 12 * ("p" in match[5].lower())
    elif short_is_minutes and not match[4]:
        hours, minutes, seconds = 0, hours, minutes
    return timedelta(days, seconds, minutes=minutes, hours=hours)


def as_utc(moment: datetime) -> datetime:
    """The same moment with no time zone: in UTC, if it had one."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


@lru_cache(2**15)
def _day(text: str, day_first: bool | None) -> date:
    with suppress(ValueError):
        return date.fromisoformat(text)
    lead = re.match(r"(\d\d?)\W\d\d?\W", text)
    day_first = bool(lead) and ("." in text if day_first is None else day_first)
    day = PARSER.parse(text, FIRST_OF_JANUARY, dayfirst=day_first).date()
    # dateutil swaps fields until they fit, so that a column could mix both orders.
    if lead and int(lead[1]) != (day.day if day_first else day.month):
        raise ValueError(text)
    if day.day != 1 and MONTH_ONLY.fullmatch(text):
        raise ValueError(text)
    return day


@lru_cache(2**15)
def _clock(text: str) -> time:
    with suppress(ValueError):
        return time.fromisoformat(text)
    return PARSER.parse(text.upper(), FIRST_OF_JANUARY).timetz()
