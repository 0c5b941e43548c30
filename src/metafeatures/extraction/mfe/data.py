"""Build the `Dataset` that pymfe's `fit` arguments describe."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, cast

import pandas as pd

from metafeatures.arrays import Matrix
from metafeatures.dataset import ColumnType, Dataset, Encoding, as_frame
from metafeatures.dataset.columns import stored_kind
from metafeatures.dataset.target import as_column
from metafeatures.dataset.views import Indicators
from metafeatures.errors import InputError, unknown_name

INDICATORS: dict[str | None, Indicators | None] = {
    "gray": "first-full",
    "one-hot": "drop-first",
    "one-hot-full": "full",
    None: None,
}
SCALERS = {"standard": "StandardScaler", "min-max": "MinMaxScaler", "robust": "RobustScaler"}


def pymfe_dataset(
    X: Any,
    y: Any,
    seed: int,
    *,
    transform_num: bool = True,
    transform_cat: str | None = "gray",
    rescale: str | None = None,
    rescale_args: Mapping[str, Any] | None = None,
    cat_cols: str | Iterable[Any] | None = "auto",
    check_bool: bool = False,
) -> Dataset:
    """Every row, column and level, in the caller's order, with `y` as class labels."""
    if transform_cat not in INDICATORS:
        raise unknown_name("transform_cat", transform_cat, INDICATORS)
    # pymfe reads a list as Python objects, among which a bool is a number.
    has_dtypes = not isinstance(X, list | tuple)
    frame = as_frame(X)
    if isinstance(cat_cols, str):
        if cat_cols.lower() != "auto":
            raise InputError(f'cat_cols must be "auto", None or columns, not {cat_cols!r}.')
        categorical = _detect_categorical(frame, check_bool, has_dtypes)
    else:
        categorical = {
            _position(frame, column) for column in ([] if cat_cols is None else cat_cols)
        }
    positions = range(frame.shape[1])
    types: dict[int, ColumnType] = {
        j: "categorical" if j in categorical else "numeric" for j in positions
    }
    encoding = Encoding(
        indicators=INDICATORS[transform_cat],
        bin_numbers=transform_num,
        max_levels=None,
        rescale=_scaler(rescale, rescale_args or {}),
    )
    return Dataset(
        frame.set_axis(positions, axis=1),
        None if y is None else _as_labels(y),
        task=None if y is None else "classification",
        types=types,
        seed=seed,
        max_rows=None,
        encoding=encoding,
        keep_order=True,
    )


def _as_labels(y: Any) -> Any:
    """Text is a label as it stands, even "NA" or "?"."""
    column = as_column(y)
    labels = column if stored_kind(column) else column.astype("category")
    return labels if isinstance(y, pd.Series | pd.DataFrame) else labels.array


def _detect_categorical(frame: pd.DataFrame, check_bool: bool, has_dtypes: bool) -> set[int]:
    found = set()
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind in "iuf" and not check_bool:
            continue
        column = frame.iloc[:, position]
        is_objects = pd.api.types.is_object_dtype(dtype) or not has_dtypes
        is_numeric = stored_kind(column) is not None or (
            is_objects and all(isinstance(cell, Real) for cell in column.dropna())
        )
        if not is_numeric or (check_bool and column.nunique() == 2):
            found.add(position)
    return found


def _position(frame: pd.DataFrame, column: Any) -> int:
    names = list(frame.columns)
    if isinstance(column, str):
        if column not in names:
            raise unknown_name("column", column, names)
        return names.index(column)
    if not -len(names) <= column < len(names):
        raise InputError(f"cat_cols names column {column}, but X has {len(names)} columns.")
    return int(column) % len(names)


def _scaler(name: str | None, arguments: Mapping[str, Any]) -> Callable[[Matrix], Matrix] | None:
    if name is None:
        return None
    if name.lower() not in SCALERS:
        raise unknown_name("rescale", name, SCALERS)
    from sklearn import preprocessing

    scaler = getattr(preprocessing, SCALERS[name.lower()])(**arguments)
    return cast("Callable[[Matrix], Matrix]", scaler.fit_transform)
