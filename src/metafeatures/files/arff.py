"""Read ARFF, dense or sparse, as Weka does, and KEEL's dialect of it."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cache, lru_cache
from io import BytesIO, TextIOWrapper
from math import nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from metafeatures.arrays import Vector
from metafeatures.cells.dates import as_utc
from metafeatures.errors import InputError
from metafeatures.files.options import ReadOptions
from metafeatures.files.table_file import TableFile
from metafeatures.limits import check_shape

# Commas and spaces both part tokens. What is left over is a quote that never closes.
TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\0- ,'"%{}]+|['"]""")
ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
OPENING = re.compile(rb"(?:\s*+%.*+\n)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)
MISSING = {"?", "<null>"}
DEFAULT_DATE_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"
# Java's SimpleDateFormat, in the terms of strptime.
DATE_FIELDS = (
    {"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j"}
    | {"E": "%a", "EEEE": "%A", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f"}
    | {"a": "%p", "Z": "%z", "X": "%z", "z": "%Z"}
)
EPOCH = datetime(1970, 1, 1)
MILLISECOND = timedelta(milliseconds=1)


class Attribute(NamedTuple):
    """A declared column. As in Weka, each cell is a float until all the rows are read."""

    name: str
    expected: str
    encode: Callable[[str], float]
    """From a token, with its quotes. Raises ValueError or KeyError if the token does not fit."""
    finish: Callable[[Vector], Any]


def read_arff(data: bytes, options: ReadOptions) -> TableFile:
    """Read UTF-8 ARFF. Nominal attributes become categories, and only a bare ? is missing."""
    lines, notes = _tokenize(data), []
    attributes, outputs = _read_header(lines)
    capacity = data.count(b"\n") + 1
    check_shape(max(capacity - len(attributes) - 3, 0), len(attributes))
    values = np.zeros((capacity, len(attributes)))
    encoders = [attribute.encode for attribute in attributes]
    n_rows, weighted = 0, False
    for line, tokens in lines:
        if line in options.skip_lines:
            notes.append(f"Passed over line {line}, as asked.")
            continue
        if tokens[-1] == "}" and len(tokens) > 3 and tokens[-3] == "{":
            tokens, weighted = tokens[:-3], True
        positions: list[int] | slice = slice(None)
        chosen = encoders
        if tokens[0] == "{":
            positions, tokens = _sparse_positions(line, tokens, len(attributes)), tokens[2:-1:2]
            chosen = [encoders[position] for position in positions]
        elif len(tokens) != len(attributes):
            raise InputError(
                f"Line {line} has {len(tokens)} values, but {len(attributes)} attributes are "
                "declared. Write ? for a missing one, and quote any that holds a space or a comma."
            )
        try:
            values[n_rows, positions] = [
                nan if token in MISSING else encode(token)
                for encode, token in zip(chosen, tokens, strict=True)
            ]
        except (ValueError, KeyError):
            raise _misfit(line, np.arange(len(attributes))[positions], tokens, attributes) from None
        n_rows += 1
    if n_rows == 0:
        raise InputError("There are no rows below @data.")
    if weighted:
        notes.append("Ignored the weights of rows: each row counts once.")
    columns = (
        each.finish(cells) for each, cells in zip(attributes, values[:n_rows].T, strict=True)
    )
    frame = pd.DataFrame(dict(enumerate(columns)))
    frame.columns = pd.Index([attribute.name for attribute in attributes])
    is_declared = len(outputs) == 1 and outputs[0] in frame.columns
    return TableFile(frame, notes, {"target": outputs[0]} if is_declared else {})


def _tokenize(data: bytes) -> Iterator[tuple[int, list[str]]]:
    """The number and the tokens of each line that has any."""
    for number, line in enumerate(TextIOWrapper(BytesIO(data), "utf-8", newline="\n"), 1):
        if line.isascii() and not ("'" in line or '"' in line or "%" in line):
            tokens = line.replace(",", " ").replace("{", " { ").replace("}", " } ").split()
        else:
            tokens = TOKEN.findall(line)
            if tokens and tokens[-1][0] == "%":
                tokens.pop()
            if "'" in tokens or '"' in tokens:
                raise InputError(f"Line {number} opens a quote that never closes.")
        if tokens:
            yield number, tokens


def _unquote(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return ESCAPE.sub(_unescape, token[1:-1])


def _unescape(match: re.Match[str]) -> str:
    escaped = match[1]
    return chr(int(escaped, 8)) if escaped[0] in "01234567" else ESCAPES.get(escaped, escaped)


def _read_header(lines: Iterator[tuple[int, list[str]]]) -> tuple[list[Attribute], list[str]]:
    """The attributes, and the names of those that a KEEL file declares as outputs."""
    attributes: list[Attribute] = []
    outputs: list[str] = []
    for line, (keyword, *rest) in lines:
        if keyword.lower() == "@data" and attributes and not rest:
            return attributes, outputs
        if keyword.lower() == "@attribute" and len(rest) > 1:
            attributes.append(_declare(line, _unquote(rest[0]), rest[1].lower(), rest[2:]))
            check_shape(0, len(attributes))
        elif keyword.lower() in ("@output", "@outputs"):
            outputs = list(map(_unquote, rest))
        elif keyword.lower() not in ("@relation", "@input", "@inputs") and keyword[0] not in "#$":
            raise InputError(
                f"Line {line} starts with {keyword[:60]!r}, where '@attribute NAME TYPE' should be."
            )
    raise InputError("It has no @data line.")


def _declare(line: int, name: str, kind: str, rest: list[str]) -> Attribute:
    if kind.partition("[")[0] in ("numeric", "real", "integer"):  # A range may follow.
        return Attribute(name, "a number", _number, lambda cells: cells)
    if kind == "{" and "}" in rest:
        return _nominal(name, list(dict.fromkeys(map(_unquote, rest[: rest.index("}")]))))
    if kind == "string":
        return _string(name)
    if kind == "date":
        return _date(line, name, _unquote(rest[0]) if rest else DEFAULT_DATE_FORMAT)
    raise InputError(
        f"Line {line}: the type of {name!r} must be numeric, string, date or {{labels}} on one line"
        + (": a relational attribute holds tables, not values." if kind == "relational" else ".")
    )


def _number(token: str) -> float:
    return float(token.strip("'\""))


def _nominal(name: str, labels: list[str]) -> Attribute:
    def finish(cells: Vector) -> Any:
        return pd.Categorical.from_codes(_codes(cells), dtype=pd.CategoricalDtype(labels))

    codes = {label: code for code, label in enumerate(labels)}
    encode = cache(lambda token: codes[_unquote(token)])
    return Attribute(name, "a declared label", encode, finish)


def _string(name: str) -> Attribute:
    codes = {"": 0}  # What a sparse row leaves out.
    return Attribute(
        name,
        "text",
        lambda token: codes.setdefault(_unquote(token), len(codes)),
        lambda cells: np.array([*codes, nan], object)[_codes(cells)],
    )


def _codes(cells: Vector) -> Any:
    return np.nan_to_num(cells, nan=-1).astype(np.intp)


def _date(line: int, name: str, pattern: str) -> Attribute:
    def translate(match: re.Match[str]) -> str:
        letters = match[0]
        if letters[0] == "'":
            return letters[1:-1] or "'"
        if letters[0] not in DATE_FIELDS:
            raise InputError(
                f"Line {line}: cannot read {letters!r} in the date format of {name!r}."
            )
        return DATE_FIELDS.get(letters) or DATE_FIELDS[letters[0]]

    directives = re.sub(r"'[^']*'|([A-Za-z])\1*", translate, pattern.replace("%", "%%"))

    @lru_cache(2**16)
    def encode(token: str) -> float:
        return (as_utc(datetime.strptime(_unquote(token), directives)) - EPOCH) // MILLISECOND

    return Attribute(name, f"a date like {pattern}", encode, lambda cells: cells.astype("M8[ms]"))


def _sparse_positions(line: int, tokens: list[str], width: int) -> list[int]:
    indices = tokens[1:-1:2]
    if tokens[-1] == "}" and len(tokens) % 2 == 0 and all(map(str.isdecimal, indices)):
        positions = list(map(int, indices))
        if max(positions, default=0) < width and len(set(positions)) == len(positions):
            return positions
    raise InputError(
        f"Line {line} is not a sparse row such as {{0 1.5, 3 yes}}, "
        f"with distinct indices from 0 to {width - 1}."
    )


def _misfit(
    line: int, positions: Any, tokens: list[str], attributes: list[Attribute]
) -> InputError:
    for position, token in zip(positions, tokens, strict=True):
        attribute = attributes[position]
        try:
            if token not in MISSING:
                attribute.encode(token)
        except (ValueError, KeyError):
            break
    where = f"Line {line}, column {attribute.name!r}"
    return InputError(f"{where}: {_unquote(token)[:60]!r} is not {attribute.expected}.")
