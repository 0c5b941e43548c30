"""From a raw table to the matrix of numbers that a learner needs."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin, clone
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    QuantileTransformer,
    StandardScaler,
)
from sklearn.utils.validation import validate_data

from metafeatures.learners.column_typer import ColumnTyper
from metafeatures.learners.level_means import LevelMeans
from metafeatures.numerics import squash

MAX_LEVELS = 16
WILD_WIDTHS = 1e6
EXTREME_EXPONENT = 300


class WildValueClipper(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Pulls in values that lie `WILD_WIDTHS` times the central 90% of their column beyond it.

    Standardised beside one, the other values are equal to a tree, which works in single precision.
    """

    def fit(self, X: Any, y: object = None) -> Self:
        low, high = np.quantile(validate_data(self, X), [0.05, 0.95], axis=0)
        reach = np.where(high > low, WILD_WIDTHS * (high - low), np.inf)
        self.bounds_ = low - reach, high + reach
        # The squares of extreme numbers overflow or vanish, so those get other units.
        exponent = np.frexp(np.maximum(abs(low), abs(high)))[1]
        self.exponent_ = np.where(abs(exponent) > EXTREME_EXPONENT, exponent, 0)
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        return np.asarray(np.ldexp(np.clip(np.asarray(X), *self.bounds_), -self.exponent_))


def make_preprocessor(encoder: Any = None, *, task: str | None = None, seed: int = 0) -> Pipeline:
    """A transformer from a raw table to a dense matrix without missing cells.

    Numbers and dates go through ``numeric_preprocessor``. ``encoder`` gets the categorical columns
    as a DataFrame of text, in which "missing" is a level. The default is one-hot, with each
    column's rarest and unseen levels pooled beyond ``MAX_LEVELS``; given the ``task``, such a
    column also gets its levels' mean targets.
    """
    steps: list[tuple[str, Any]] = [("types", ColumnTyper())]
    if encoder is None:
        encoder = OneHotEncoder(
            handle_unknown="infrequent_if_exist", max_categories=MAX_LEVELS, sparse_output=False
        )
        steps += [("means", LevelMeans(task, MAX_LEVELS, seed))] if task else []
    return Pipeline([*steps, ("columns", by_column_type(numeric_preprocessor(), encoder))])


def numeric_preprocessor(imputer: Any = "median", scaling: str = "standard") -> Pipeline:
    """Fills missing cells, adds an indicator for each column that has any, and standardises.

    `imputer` is `median`, `mean`, a transformer, or `none`. Besides `standard`, `scaling` may be
    `squashed`, which draws in far values, `quantile` or `none`.
    """
    if imputer in ("median", "mean"):
        imputer = SimpleImputer(strategy=imputer, add_indicator=True, keep_empty_features=True)
    scalers = {
        "none": [],
        "standard": [StandardScaler()],
        "squashed": [StandardScaler(), FunctionTransformer(squash)],
        "quantile": [QuantileTransformer(n_quantiles=50, random_state=0), StandardScaler()],
    }
    if imputer == "none":
        return make_pipeline(FunctionTransformer(np.asarray), *scalers[scaling])
    clippers = [] if scaling == "none" else [WildValueClipper()]
    return make_pipeline(imputer, *clippers, *scalers[scaling])


def on_standard_target(regressor: Any) -> TransformedTargetRegressor:
    """Penalties assume a target of unit spread, and trees lose splits under a large offset."""
    return TransformedTargetRegressor(regressor, transformer=StandardScaler(), check_inverse=False)


def by_column_type(numbers: Any, encoder: Any) -> ColumnTransformer:
    """Applies a transformer to each type of column from ``ColumnTyper``; numbers come first.

    An encoder that ``reads_whole_rows`` gets the numbers too, to tell which rows are copies.
    """
    read = _all_if_any_categorical if getattr(encoder, "reads_whole_rows", False) else _categorical
    return ColumnTransformer(
        [("numeric", numbers, _numeric), ("categorical", clone(encoder), read)],
        sparse_threshold=0,
        verbose_feature_names_out=False,
    )


def _all_if_any_categorical(typed: pd.DataFrame) -> list[str]:
    return list(typed.columns) if _categorical(typed) else []


def _numeric(typed: pd.DataFrame) -> list[str]:
    return [str(name) for name, dtype in typed.dtypes.items() if dtype == np.float64]


def _categorical(typed: pd.DataFrame) -> list[str]:
    return [str(name) for name, dtype in typed.dtypes.items() if dtype != np.float64]
