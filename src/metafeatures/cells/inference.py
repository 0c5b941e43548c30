"""Tell from a column's cells whether it holds booleans, numbers, dates, times or labels."""

import re
from collections import Counter
from typing import Any, TypeAlias

from metafeatures.cells.dates import DATE, MONTH_ONLY, parse_date
from metafeatures.cells.labels import FEW_LABELS, read_labels, spelling_of_text
from metafeatures.cells.numerals import CURRENCY, decimal_mark, parse_number, split_unit
from metafeatures.cells.spelling import BOOLEANS, Cells, Spelling

Counts: TypeAlias = dict[str, int]
"""The rows of each distinct cell."""
Reading: TypeAlias = tuple[Spelling, dict[str, Any]]
"""A spelling, and the value of each distinct cell that is not missing."""

DIGIT = re.compile(r"\d")
# A number with something around it, as in "(4.5)" or "<0.5": never a label, if it has a fraction.
FRACTION = re.compile(r"\W{0,3}\d+(?:[.,' ]\d{3})*[.,]\d+\D{0,8}")
CODE = re.compile(r"[A-Za-z]+[-_ ]?\d+")
LETTERED = re.compile(r"\d.*[A-Za-z]|[A-Za-z].*\d|\d[-/]\d|\d\.\d+\.")
MAY_BE_VALUE = re.compile(rf"\W{{0,3}}(?:\d|inf)|{CURRENCY.pattern}|[a-z]{{3,9}}[-., ]+\w", re.I)
FEW_WORDS = 5
MANY_VALUES = 10


def infer(cells: Cells, given: Spelling, notes: list[str]) -> tuple[Spelling, list[Any]]:
    """The column's spelling, and each distinct cell's value: None if it is missing.

    `given` holds what is known beforehand. Each decision that a user may want to know of is added
    to `notes`. A column that could be read in two ways is refused.
    """
    if found := _values(cells, given, notes):
        spelling, by_text = found
        values = list(map(by_text.get, cells.texts))
        if spelling.kind == "number" and given.missing:
            numbers = {parse_number(marker, ".") for marker in given.missing}
            values = [None if value in numbers else value for value in values]  # -999.0 is -999.
    else:
        spelling = spelling_of_text(cells, given, notes)
        values = read_labels(cells, spelling, notes)
    markers = {text for text, value in zip(cells.texts, values, strict=True) if value is None}
    if shown := sorted(text for text in markers if text and not (found and given.is_missing(text))):
        notes.append(f"Read {' and '.join(map(repr, shown))} as missing in {cells.name!r}.")
    return spelling, values


def _values(cells: Cells, given: Spelling, notes: list[str]) -> Reading | None:
    if len(cells.texts) > FEW_LABELS and not any(map(MAY_BE_VALUE.match, cells.texts)):
        return None
    counts: Counts = {}
    missing = given._replace(kind="number").missing_among(cells.texts)
    for text, count in zip(cells.texts, cells.counts, strict=True):
        if text not in missing:
            counts[text] = counts.get(text, 0) + count
    if not counts:
        is_empty = all(map(given.is_missing, cells.texts))
        return (given._replace(kind="number"), {}) if is_empty else None
    if all(text.lower() in BOOLEANS for text in counts):
        return _parse(given._replace(kind="boolean"), counts)
    candidates = [text for text in counts if MAY_BE_VALUE.match(text)]
    if not candidates or not _prevail(candidates, counts):
        return None
    if _prevail(dates := [text for text in candidates if DATE.fullmatch(text)], counts):
        return _dates(cells, counts, dates, given)
    if _prevail([text for text in candidates if ":" in text], counts):
        return _times(counts, given)
    return _numbers(cells, counts, given, notes)


def _parse(spelling: Spelling, texts: Any) -> Reading:
    values = zip(texts, map(spelling.parse, texts), strict=True)
    return spelling, {text: value for text, value in values if value is not None}


def _prevail(texts: Any, counts: Counts) -> bool:
    """Whether these cells fill most rows, or are many beside a few words that fill the rest."""
    if len(texts) > MANY_VALUES and len(counts) - len(texts) <= FEW_WORDS:
        return True
    return sum(counts[text] for text in texts) > sum(counts.values()) / 2


def _recurring_words(reading: Reading, counts: Counts, may_be_lone: bool = False) -> Reading | None:
    """The reading with its other cells as missing, if those are a few words that recur.

    A word that stands once is rather a slip, or a sign of a row that holds no data.
    """
    spelling, values = reading
    words = counts.keys() - values.keys()
    n_rows = sum(counts[word] + (may_be_lone and len(word) > 2) for word in words)
    if words and (not len(words) <= min(FEW_WORDS, n_rows - 1) or any(map(DIGIT.search, words))):
        return None
    return spelling._replace(missing=spelling.missing | words), values


def _dates(cells: Cells, counts: Counts, dates: list[str], given: Spelling) -> Reading | None:
    spelling, values = _parse(given._replace(kind="date"), dates)
    ordered = [text for text in dates if re.match(r"(?:\D+ )?\d\d?\W\d\d?\W", text)]
    if given.day_first is None and ordered:
        spelling, values = _parse(spelling._replace(day_first=_day_first(cells, ordered)), dates)
    unread = [text for text in counts if text not in values]
    if not _prevail(values, counts) or any(map(MONTH_ONLY.fullmatch, unread)):  # Seasons: 2012-13.
        return None
    if reading := _recurring_words((spelling, values), counts):
        return reading
    raise spelling.misfit(cells, unread[0])


def _day_first(cells: Cells, dates: list[str]) -> bool | None:
    """The order that fits more dates. None if that decides nothing, and need not."""
    by_day, by_month = ([parse_date(text, first) for text in dates] for first in (True, False))
    if by_day.count(None) != by_month.count(None):
        return by_day.count(None) < by_month.count(None)
    if by_day == by_month or all("." in text[:3] for text in dates):
        return None
    for first, moments in ((True, by_day), (False, by_month)):
        # The first of each month, year after year, and not the first twelve days of each January.
        if len(set(moments)) > 12 and all(moment and moment.day == 1 for moment in moments):
            return first
    unclear = next(text for text, a, b in zip(dates, by_day, by_month, strict=True) if a != b)
    raise Spelling("date").ambiguity(cells, unclear)


def _times(counts: Counts, given: Spelling) -> Reading | None:
    # Beside 1:02:11, the cell 59:30 cannot be hours and minutes.
    minutes = any(text.count(":") == 2 for text in counts) and any(
        re.fullmatch(r"(?:2[5-9]|[3-5]\d):\d\d", text) for text in counts
    )
    reading = _parse(given._replace(kind="time", short_is_minutes=minutes), counts)
    return _recurring_words(reading, counts) if reading[1] else None


def _numbers(cells: Cells, counts: Counts, given: Spelling, notes: list[str]) -> Reading | None:
    spelling = given._replace(kind="number", decimal=given.decimal or decimal_mark(counts))
    _, values = _parse(spelling, counts)
    units: Counter[str] = Counter()
    for text, count in counts.items():
        if text not in values or CURRENCY.search(text):
            units[split_unit(text).unit] += count
    del units[""]
    if len(units) == 1 and units.total() >= sum(counts[text] for text in values):
        spelling, values = _parse(spelling._replace(unit=next(iter(units))), counts)
    elif len(units) > 1:  # Dollars and euros do not add up.
        values = {text: value for text, value in values.items() if not CURRENCY.search(text)}

    if len(values) < len(counts):
        if _are_labels(counts, values, spelling.unit):
            if _prevail(values, counts):
                example = min(counts.keys() - values.keys())
                notes.append(f"Read {cells.name!r} as text: it has labels such as {example!r}.")
            return None
        # Among a few whole numbers, such as counts of cylinders, a word is a case that has none.
        is_count = 2 < len(values) <= min(FEW_LABELS, sum(counts.values()) / 4)
        is_count = is_count and all(map(str.isdigit, values))
        if not (reading := _recurring_words((spelling, values), counts, is_count)):
            unread = [text for text in counts if text not in values]
            raise spelling.misfit(cells, next(filter(DIGIT.search, unread), unread[0]))
        spelling = reading[0]

    grouper = "." if spelling.decimal == "," else ","
    if (grouped := [text for text in values if grouper in text]) and not spelling.thousands:
        # Three decimals in every cell would be written in 980 too.
        is_clear = len(grouped) >= MANY_VALUES and any(
            text.isdigit() and len(text) > 1 for text in values
        )
        if spelling.decimal is None and not is_clear:
            raise spelling.ambiguity(cells, grouped[0])
        spelling = spelling._replace(decimal=spelling.decimal or ".")
        notes.append(f"Read {grouper!r} as a thousands mark in {cells.name!r}.")
    if spelling.unit:
        notes.append(f"Read {cells.name!r} as numbers, without the unit {spelling.unit!r}.")
    return spelling, values


def _are_labels(counts: Counts, values: dict[str, float], unit: str) -> bool:
    """Whether the numbers in a column that holds other cells too are labels, or a quantity."""
    others = [text for text in counts if text not in values]
    fractions = [text for text in counts if FRACTION.fullmatch(text)]
    if not (_prevail(values, counts) or _prevail(fractions, counts)):
        return True
    n_rows, n_other_rows = sum(counts.values()), sum(counts[text] for text in others)
    are_words = not any(map(DIGIT.search, others))
    most_levels = MANY_VALUES + 1 if are_words and len(others) == 1 else FEW_LABELS
    is_few = len(counts) <= min(most_levels, n_rows / 2)
    codes = [text for text in others if LETTERED.search(text[:99]) and not FRACTION.fullmatch(text)]
    if fractions:
        is_dose = is_few and (bool(unit) or not _prevail(values, counts))  # water, 1.5HCl, 3.0HCl
        return (is_dose and n_other_rows > 1) or len(codes) > FEW_WORDS  # 250.01, V57, E878
    if is_few and (n_other_rows > 1 or re.fullmatch(r"\d+ ?\+", others[0])):  # 0, 1, 2, 3+
        return True
    if are_words:
        return len(others) > FEW_WORDS
    return sum(counts[text] for text in codes) > 1 or all(map(CODE.fullmatch, others))  # 17, A5
