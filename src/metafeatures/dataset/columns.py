"""Give each column of a user's table one of two types: numbers, or codes of levels."""

from collections.abc import Hashable, Mapping
from itertools import compress
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.errors import InputError, unknown_name
from metafeatures.limits import check_shape

ColumnType: TypeAlias = Literal["numeric", "categorical"]
Levels: TypeAlias = NDArray[np.object_]

# What `pandas.api.types.infer_dtype` calls the contents of a column.
NUMBERS = {"integer", "floating", "mixed-integer-float", "integer-na", "decimal", "empty"}
DATES = {"datetime64", "datetime", "date", "period"}
DURATIONS = {"timedelta64", "timedelta"}


class Table(NamedTuple):
    """The raw columns, before any encoding, filling or pooling. Arrays are column-major."""

    names: tuple[Hashable, ...]
    is_categorical: Mask
    """For each of `names`, whether it is in `codes` or in `numbers`. Both keep their order."""
    numbers: Matrix
    """The numeric columns. A gap is NaN."""
    codes: Integers
    """The categorical columns, as positions in `levels`. A gap is -1."""
    levels: tuple[Levels, ...]
    """The levels that occur in each categorical column, sorted."""
    is_date: Mask
    """For each column of `numbers`, whether it holds dates, times or durations, in seconds."""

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
    for name, wanted in types.items():
        if name not in frame.columns:
            raise unknown_name("column", name, frame.columns)
        if wanted not in get_args(ColumnType):
            raise unknown_name("column type", wanted, get_args(ColumnType))

    # Plain numbers are the bulk of most tables, and convert in one step.
    plain = np.array([isinstance(d, np.dtype) and d.kind in "iuf" for d in frame.dtypes], bool)
    if types:
        plain &= [types.get(name) != "categorical" for name in frame.columns]
    is_numeric, is_categorical = plain.copy(), np.zeros_like(plain)
    is_date = np.zeros_like(plain)
    converted: list[Vector] = []
    coded: list[tuple[Integers, Levels]] = []
    identifiers: list[Hashable] = []
    for position in np.flatnonzero(~plain).tolist():
        column = frame.iloc[:, position]
        declared = types.get(column.name)
        if (declared or column_type(column)) == "numeric":
            is_numeric[position] = True
            is_date[position] = pd.api.types.infer_dtype(column.dropna()) in DATES | DURATIONS
            converted.append(to_numbers(column))
            continue
        codes, levels = to_codes(column)
        if declared is None and _is_identifier(column, codes, levels):
            identifiers.append(column.name)
        else:
            is_categorical[position] = True
            coded.append((codes, levels))

    numbers = np.empty((is_numeric.sum(), len(frame)))
    numbers[plain[is_numeric]] = (frame if plain.all() else frame.iloc[:, plain]).to_numpy(float).T
    if converted:
        numbers[~plain[is_numeric]] = converted
    numbers[np.isinf(numbers)] = np.nan
    numbers += 0.0  # Turns -0.0 into 0.0: equal rows must have equal bits.
    kept = is_numeric | is_categorical
    table = Table(
        names=tuple(compress(frame.columns.tolist(), kept)),
        is_categorical=is_categorical[kept],
        numbers=numbers.T,
        codes=np.array([codes for codes, _ in coded], np.int32).reshape(-1, len(frame)).T,
        levels=tuple(levels for _, levels in coded),
        is_date=is_date[is_numeric],
    )
    return table, identifiers


def column_type(column: "pd.Series[Any]") -> ColumnType:
    """Numbers, dates and durations are numeric; text, booleans and categories are not."""
    contents = pd.api.types.infer_dtype(column)
    if contents == "complex":
        raise InputError(f"Column {column.name!r} holds complex numbers. Split it into two.")
    if contents.startswith("mixed"):  # Perhaps only mixed with another type's marker for a gap.
        contents = pd.api.types.infer_dtype(column.dropna())
    return "numeric" if contents in NUMBERS | DATES | DURATIONS else "categorical"


def to_numbers(column: "pd.Series[Any]") -> Vector:
    """The column as floats, with NaN for gaps. Dates are seconds since 1970."""
    contents = pd.api.types.infer_dtype(column.dropna())
    if contents == "period":
        column = column.dt.to_timestamp()
    if contents in DATES:
        column = pd.to_datetime(column, utc=True) - pd.to_datetime(0, unit="s", utc=True)
    if contents in DATES | DURATIONS:
        column = pd.to_timedelta(column).dt.total_seconds()
    numbers = np.full(len(column), np.nan)
    observed = column.notna().to_numpy()
    try:
        numbers[observed] = column[observed].to_numpy(float)
    except (ValueError, TypeError) as error:
        raise InputError(f"Column {column.name!r} is not numeric: {error}.") from error
    return numbers


def to_codes(column: "pd.Series[Any]") -> tuple[Integers, Levels]:
    """The column as codes, with -1 for gaps, and its sorted levels."""
    ordered = isinstance(column.dtype, pd.CategoricalDtype) and bool(column.dtype.ordered)
    try:
        codes, found = pd.factorize(column.array, sort=ordered)
    except TypeError as error:
        raise InputError(f"Column {column.name!r} holds nested values: {error}.") from error
    levels = np.asarray(found, dtype=object)
    if ordered:
        return codes, levels
    try:
        order = np.argsort(levels)
    except TypeError:  # Numbers and text in one column have no order of their own.
        order = np.argsort([repr(level) for level in levels])
    return np.append(np.argsort(order), -1)[codes], levels[order]


def _is_identifier(column: "pd.Series[Any]", codes: Integers, levels: Levels) -> bool:
    # A few distinct remarks in a mostly empty column identify nothing.
    distinct = len(levels) == np.count_nonzero(codes >= 0) > max(2, len(codes) // 2)
    return bool(distinct) and not isinstance(column.dtype, pd.CategoricalDtype)
