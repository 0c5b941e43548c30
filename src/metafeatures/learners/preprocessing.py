"""From a raw table to the matrix of numbers that a learner needs."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from metafeatures.dataset.columns import ColumnType, as_frame, to_codes, to_numbers, type_columns
from metafeatures.errors import InputError

MAX_LEVELS = 16
MISSING_LEVEL = "<missing>"
WILD_WIDTHS = 1e6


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


class WildValueClipper(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Pulls in values that lie `WILD_WIDTHS` times the central 90% of their column beyond it.

    Standardised beside one, the other values are equal to a tree, which works in single precision.
    """

    def fit(self, X: Any, y: object = None) -> Self:
        low, high = np.quantile(validate_data(self, X), [0.05, 0.95], axis=0)
        reach = np.where(high > low, WILD_WIDTHS * (high - low), np.inf)
        self.bounds_ = low - reach, high + reach
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        return np.asarray(np.clip(np.asarray(X), *self.bounds_))


def check_columns(estimator: Any, frame: pd.DataFrame, *, reset: bool) -> None:
    """Record the table's columns on the estimator, or hold the table to those recorded."""
    mixed_names = frame.columns.inferred_type.startswith("mixed")
    named = frame.rename(columns=str) if mixed_names else frame
    validate_data(estimator, named, reset=reset, skip_check_array=True)


def make_preprocessor(encoder: Any = None) -> Pipeline:
    """A transformer from a raw table to a dense matrix without gaps.

    Numbers and dates are median-filled, with an indicator of the gaps, and standardised.
    ``encoder`` gets the categorical columns as a DataFrame of text, in which a gap is a level. The
    default is one-hot, with each column's rarest and unseen levels pooled beyond ``MAX_LEVELS``.
    """
    if encoder is None:
        encoder = OneHotEncoder(
            handle_unknown="infrequent_if_exist", max_categories=MAX_LEVELS, sparse_output=False
        )
    numbers = make_pipeline(
        SimpleImputer(strategy="median", add_indicator=True),
        WildValueClipper(),
        StandardScaler(),
    )
    return Pipeline([("types", ColumnTyper()), ("columns", by_column_type(numbers, encoder))])


def by_column_type(numbers: Any, encoder: Any) -> ColumnTransformer:
    """Applies a transformer to each type of column from ``ColumnTyper``; numbers come first."""
    return ColumnTransformer(
        [("numeric", numbers, _numeric), ("categorical", clone(encoder), _categorical)],
        sparse_threshold=0,
        verbose_feature_names_out=False,
    )


def _numeric(typed: pd.DataFrame) -> list[str]:
    return [str(name) for name, dtype in typed.dtypes.items() if dtype == np.float64]


def _categorical(typed: pd.DataFrame) -> list[str]:
    return [str(name) for name, dtype in typed.dtypes.items() if dtype != np.float64]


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
