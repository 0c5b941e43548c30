"""Give each column of a user's table one of two types: numbers, or codes of levels."""

from collections.abc import Hashable, Mapping, Sequence
from datetime import datetime
from itertools import compress
from typing import Any, Literal, NamedTuple, TypeAlias, cast, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.cells import Cells, Spelling, infer
from metafeatures.cells.dates import as_utc
from metafeatures.cells.spelling import DTYPES, WHOLE, Kind
from metafeatures.errors import InputError, unknown_name
from metafeatures.limits import check_shape

ColumnType: TypeAlias = Literal["numeric", "categorical"]
Levels: TypeAlias = NDArray[np.object_]

# What `pandas.api.types.infer_dtype` calls the contents of a column.
NUMBERS = ("integer", "floating", "mixed-integer-float", "integer-na", "decimal", "empty")
KINDS: dict[str, Kind] = {
    **dict.fromkeys(NUMBERS, "number"),
    **dict.fromkeys(("datetime64", "datetime", "date", "period"), "date"),
    **dict.fromkeys(("timedelta64", "timedelta", "time"), "time"),
}


class Numbers(NamedTuple):
    values: Vector
    spelling: Spelling
    notes: list[str]


class Categories(NamedTuple):
    codes: Integers
    levels: Levels
    spelling: Spelling
    notes: list[str]
    is_identifier: bool = False
    """Whether no value recurs. The levels of such a column are not sorted."""


class Table(NamedTuple):
    """The raw columns, before any encoding, filling or pooling. Arrays are column-major."""

    names: tuple[Hashable, ...]
    is_categorical: Mask
    """For each of `names`, whether it is in `codes` or in `numbers`. Both keep their order."""
    numbers: Matrix
    """The numeric columns. A missing cell is NaN."""
    codes: Integers
    """The categorical columns, as positions in `levels`. A missing cell is -1."""
    levels: tuple[Levels, ...]
    """The levels that occur in each categorical column, sorted."""
    is_date: Mask
    """For each column of `numbers`, whether it holds dates, times or durations, in seconds."""
    notes: tuple[str, ...] = ()
    """How columns of text were read, in sentences."""

    def take(self, rows: Integers) -> "Table":
        """The table of these rows, without the levels that no longer occur."""
        codes = self.codes.T.take(rows, axis=1).T
        levels = []
        for column, known in zip(codes.T, self.levels, strict=True):
            column[:], present = compact(column, len(known))
            levels.append(known[present])
        numbers = self.numbers.T.take(rows, axis=1).T
        return self._replace(numbers=numbers, codes=codes, levels=tuple(levels))


def compact(codes: Integers, n_levels: int) -> tuple[Integers, Mask]:
    """Renumber codes to skip the absent levels, keeping -1; and say which levels are present."""
    present = np.bincount(codes + 1, minlength=n_levels + 1)[1:] > 0
    if present.all():
        return codes, present
    return np.append(np.cumsum(present) - 1, -1)[codes], present


def as_frame(X: Any) -> pd.DataFrame:
    """A pandas view of a list of rows, an array, a sparse matrix, or a polars or Arrow table."""
    if len(shape := getattr(X, "shape", ())) == 2:
        check_shape(*shape)
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "to_pandas"):
        X = X.to_pandas()
    elif hasattr(X, "toarray"):
        X = X.toarray()
    if isinstance(X, list | tuple):
        lengths = {len(row) for row in X if isinstance(row, list | tuple | np.ndarray)}
        if len(lengths) > 1:
            raise InputError(f"The rows of X differ in length: {min(lengths)} to {max(lengths)}.")
    try:
        frame = pd.DataFrame(X, copy=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"X must be a table, and this {type(X).__name__} is not.") from error
    check_shape(*frame.shape)
    return frame


def type_columns(
    frame: pd.DataFrame, types: Mapping[Any, ColumnType]
) -> tuple[Table, list[Hashable]]:
    """Type each column as the table says, or as `types` does; also name the identifiers."""
    plain = plain_numbers(frame, types)
    others = {
        position: type_column(frame.iloc[:, position], types.get(frame.columns[position]))
        for position in np.flatnonzero(~plain).tolist()
    }
    numeric = {at: column for at, column in others.items() if isinstance(column, Numbers)}
    coded = {
        at: column
        for at, column in others.items()
        if isinstance(column, Categories) and not column.is_identifier
    }
    is_numeric, is_categorical, is_date = plain.copy(), np.zeros_like(plain), np.zeros_like(plain)
    is_numeric[list(numeric)] = is_categorical[list(coded)] = True
    is_date[list(numeric)] = [column.spelling.kind != "number" for column in numeric.values()]

    numbers = np.empty((is_numeric.sum(), len(frame)))
    numbers[plain[is_numeric]] = (frame if plain.all() else frame.iloc[:, plain]).to_numpy(float).T
    if numeric:
        numbers[~plain[is_numeric]] = [column.values for column in numeric.values()]
    numbers[np.isinf(numbers)] = np.nan
    numbers += 0.0  # Turns -0.0 into 0.0: equal rows must have equal bits.
    codes = np.array([column.codes for column in coded.values()], np.int32)
    kept, names = is_numeric | is_categorical, frame.columns.tolist()
    table = Table(
        names=tuple(compress(names, kept)),
        is_categorical=is_categorical[kept],
        numbers=numbers.T,
        codes=codes.reshape(-1, len(frame)).T,
        levels=tuple(column.levels for column in coded.values()),
        is_date=is_date[is_numeric],
        notes=tuple(note for column in others.values() for note in column.notes),
    )
    return table, list(compress(names, ~kept))


def plain_numbers(frame: pd.DataFrame, types: Mapping[Any, ColumnType]) -> Mask:
    """The columns that are numbers as they stand: the bulk of most tables, converted at once."""
    for name, wanted in types.items():
        if name not in frame.columns:
            raise unknown_name("column", name, frame.columns)
        if wanted not in get_args(ColumnType):
            raise unknown_name("column type", wanted, get_args(ColumnType))
    plain = np.array([isinstance(d, np.dtype) and d.kind in "iuf" for d in frame.dtypes], bool)
    if types:
        plain &= [types.get(name) != "categorical" for name in frame.columns]
    return plain


def type_column(
    column: "pd.Series[Any]", declared: ColumnType | None = None
) -> Numbers | Categories:
    """Read a column by its type or, if it is text, by the rules for the cells of a file.

    Declared categories stay as they are, and so do whole numbers held as text, which are codes.

    >>> type_column(pd.Series(["1.5", "?", "2"])).values.tolist()
    [1.5, nan, 2.0]
    >>> type_column(pd.Series(["007", "12", "007"])).levels.tolist()
    ['007', '12']
    """
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    if declared == "categorical" or (is_category and declared is None):
        return _as_declared(column)
    if kind := stored_kind(column):
        return Numbers(stored_numbers(column), Spelling(kind), [])

    cells = Cells(column.name, column.array)
    notes: list[str] = []
    if declared is None and _are_codes(cells):
        spelling, values = Spelling(), list[Any](cells.texts)
    else:
        spelling, values = infer(cells, Spelling(), notes)
    if spelling.kind in DTYPES:
        return Numbers(in_seconds(cells.spread(values, DTYPES[spelling.kind])), spelling, notes)
    if declared is None:
        n_filled = sum(compress(cells.counts, (value is not None for value in values)))
        # A few distinct remarks in a mostly empty column identify nothing.
        if len({*values} - {None}) == n_filled > max(2, len(column) // 2):
            return Categories(cells.codes, np.array(values, object), spelling, [], True)
        return Categories(*_merge(cells, values), spelling, notes)
    if spelling.kind == "boolean":
        return Numbers(cells.spread(values, float), Spelling("number"), notes)
    return Numbers(read_numbers(column, Spelling("number")), Spelling("number"), [])


def column_type(column: "pd.Series[Any]") -> ColumnType:
    """Numbers, dates and times are numeric, as text too; labels and booleans are not."""
    is_numeric = stored_kind(column) or isinstance(type_column(column), Numbers)
    return "numeric" if is_numeric else "categorical"


def to_numbers(column: "pd.Series[Any]") -> Vector:
    """The column as floats, with NaN where it is missing. Dates are seconds since 1970."""
    return cast(Numbers, type_column(column, "numeric")).values


def to_codes(column: "pd.Series[Any]") -> tuple[Integers, Levels]:
    """The column as codes, with -1 where it is missing, and its sorted levels."""
    if stored_kind(column) or isinstance(column.dtype, pd.CategoricalDtype):
        return _as_declared(column)[:2]
    cells = Cells(column.name, column.array)
    return _merge(cells, cells.texts if _are_codes(cells) else infer(cells, Spelling(), [])[1])


def stored_kind(column: "pd.Series[Any]") -> Kind | None:
    """Whether the column holds numbers, dates or times as such, and not as text."""
    contents = pd.api.types.infer_dtype(column)
    if contents == "complex":
        raise InputError(f"Column {column.name!r} holds complex numbers. Split it into two.")
    if contents.startswith("mixed"):  # Perhaps only mixed with another type's missing value.
        contents = pd.api.types.infer_dtype(column.dropna())
    return KINDS.get(contents)


def stored_numbers(column: "pd.Series[Any]") -> Vector:
    """The floats of a column that has a `stored_kind`."""
    observed = column.notna().to_numpy()
    cells = column[observed]
    contents = pd.api.types.infer_dtype(cells)
    if contents == "period":
        cells = cells.infer_objects().dt.to_timestamp()
    if contents == "time":
        cells = cells.map(lambda clock: clock.replace(tzinfo=None).isoformat())
    values: NDArray[Any]
    if KINDS.get(contents) == "time":
        values = pd.to_timedelta(cells).to_numpy()
    elif KINDS.get(contents) != "date":
        values = cells.to_numpy(float)
    elif cells.dtype == object:  # Before version 2, pandas holds only the years 1677 to 2262.
        moments = [as_utc(cell) if isinstance(cell, datetime) else cell for cell in cells]
        values = np.array(moments, DTYPES["date"])
    else:
        values = pd.to_datetime(cells, utc=True).dt.tz_localize(None).to_numpy()
    numbers = np.full(len(column), np.nan)
    numbers[observed] = in_seconds(values)
    return numbers


def read_numbers(column: "pd.Series[Any]", spelling: Spelling) -> Vector:
    """The floats of a column whose spelling is known. No row's value depends on another."""
    kind = stored_kind(column)
    if kind == spelling.kind and (kind != "number" or spelling.is_plain_number):
        return stored_numbers(column)
    if spelling.kind == "number" and pd.api.types.infer_dtype(column) == "boolean":
        return stored_numbers(column)
    return in_seconds(spelling.read(Cells(column.name, column.array)))


def in_seconds(values: NDArray[Any]) -> Vector:
    """Dates as seconds since 1970, durations as seconds, and numbers as they are."""
    if values.dtype.kind == "M":
        values = values - np.datetime64(0, "s")
    return values / np.timedelta64(1, "s") if values.dtype.kind == "m" else values


def _are_codes(cells: Cells) -> bool:
    return bool(cells.originals) and all(
        isinstance(cell, str) and WHOLE.fullmatch(text)
        for cell, text in zip(cells.originals, cells.texts, strict=True)
    )


def _as_declared(column: "pd.Series[Any]") -> Categories:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        codes, present = compact(column.cat.codes.to_numpy(np.intp), len(column.cat.categories))
        levels = np.asarray(column.cat.categories, object)[present]
    else:
        cells = Cells(column.name, column.array)
        codes, levels = _merge(cells, range(len(cells.texts)))
    return Categories(codes, levels, Spelling(), [])


def _merge(cells: Cells, values: Sequence[Hashable]) -> tuple[Integers, Levels]:
    """Codes and sorted levels: one for each value, in the commonest of the caller's spellings."""
    commonest: dict[Hashable, int] = {}
    for at, value in enumerate(values):
        rival = commonest.setdefault(value, at)
        if rival != at:
            commonest[value] = min(
                rival, at, key=lambda i: (-cells.counts[i], repr(cells.originals[i]))
            )
    commonest.pop(None, None)
    try:
        order = sorted(commonest.values(), key=cells.originals.__getitem__)
    except TypeError:  # Numbers and text in one column have no order of their own.
        order = sorted(commonest.values(), key=lambda at: repr(cells.originals[at]))
    code_of = {values[at]: code for code, at in enumerate(order)}
    codes = cells.spread([code_of.get(value, -1) for value in values], np.intp, -1)
    return codes, np.fromiter((cells.originals[at] for at in order), object, len(order))
