"""Hold new rows to the column types of the training table."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from metafeatures.dataset.columns import ColumnType, as_frame, to_codes, to_numbers, type_columns
from metafeatures.errors import InputError

MISSING_LEVEL = "<missing>"


class ColumnTyper(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Types a table's columns as ``Dataset`` does, and holds later tables to those types.

    The output has float columns, with NaN for gaps, and text columns, where a gap is a level.
    Identifiers and empty columns are left out. ``types`` overrides the type of named columns.
    """

    def __init__(self, types: Mapping[Any, ColumnType] | None = None) -> None:
        self.types = types

    def fit(self, X: Any, y: object = None) -> Self:
        frame = as_frame(X)
        if not frame.columns.map(str).is_unique:
            raise InputError("Several columns have the same name. Rename them.")
        check_columns(self, frame, reset=True)
        table, _ = type_columns(frame, self.types or {})
        positions = {name: position for position, (name, _) in enumerate(frame.items())}
        self.columns_ = [
            (str(name), positions[name], bool(categorical))
            for name, categorical in zip(table.names, table.is_categorical, strict=True)
            if frame[name].notna().any()
        ]
        if not self.columns_:
            raise InputError("No column to learn from: each is empty or an identifier.")
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        frame = as_frame(X)
        check_columns(self, frame, reset=False)
        typed = {
            name: (_as_text if categorical else _as_floats)(frame.iloc[:, position])
            for name, position, categorical in self.columns_
        }
        return pd.DataFrame(typed).set_axis(frame.index)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.array([name for name, _, _ in self.columns_], dtype=object)


def check_columns(estimator: Any, frame: pd.DataFrame, *, reset: bool) -> None:
    """Record the table's columns on the estimator, or hold the table to those recorded."""
    mixed_names = frame.columns.inferred_type.startswith("mixed")
    named = frame.rename(columns=str) if mixed_names else frame
    validate_data(estimator, named, reset=reset, skip_check_array=True)


def _as_floats(column: "pd.Series[Any]") -> NDArray[np.float64]:
    plain = column.dtype == np.float64
    numbers = column.to_numpy() if plain else to_numbers(column)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _as_text(column: "pd.Series[Any]") -> "pd.Series[Any]":
    codes, levels = to_codes(column)
    return pd.Series(np.array(level_labels(levels), dtype=object)[codes], dtype=object)


def level_labels(levels: Iterable[Any]) -> list[str]:
    """The text that ``ColumnTyper`` gives for each level, and then for a gap."""
    # A gap turns whole numbers into floats, and 1.0 must stay the level that 1 was.
    labels = [
        str(int(level) if isinstance(level, float) and level.is_integer() else level)
        for level in levels
    ]
    return [*labels, MISSING_LEVEL]
