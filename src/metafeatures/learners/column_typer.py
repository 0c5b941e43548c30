"""The training table's schema, as the first step of a pipeline."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from metafeatures.dataset.columns import ColumnType
from metafeatures.dataset.schema import Schema
from metafeatures.learners.estimator import as_table, record_columns


class ColumnTyper(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Types a table's columns as ``Dataset`` does, and reads later tables by those types.

    The output has float columns, with NaN for missing cells, and text columns, where missing is a
    level. Identifiers and empty columns are left out. ``types`` overrides the type of named
    columns. Later tables may have their columns in any order, and others besides.
    """

    def __init__(self, types: Mapping[Any, ColumnType] | None = None) -> None:
        self.types = types

    def fit(self, X: Any, y: object = None) -> Self:
        frame = as_table(X)
        self.schema_ = Schema(frame, self.types)
        record_columns(self, frame)
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return self.schema_.read(as_table(X))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.array([field.name for field in self.schema_.fields], dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "schema_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags
