"""From a raw table to the matrix of numbers that a learner needs."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import validate_data

from metafeatures.learners.column_typer import ColumnTyper

MAX_LEVELS = 16
WILD_WIDTHS = 1e6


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
