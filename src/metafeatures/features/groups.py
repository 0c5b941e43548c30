"""Transformers that learn something about each group of rows."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from metafeatures.features.steps import select


class GroupStatistic(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """For each row, a statistic of the other columns over the training rows of its group.

    `statistic` is what pandas' `agg` takes, such as `"mean"`. A group that has none, or was not
    seen, gets that of all training rows. `"size"` needs no other column, and is 0 for a new group.
    Rows whose `by` is missing are a group.

    >>> houses = pd.DataFrame({"street": ["a", "a", "b"], "area": [100, 200, 600]})
    >>> typical = GroupStatistic("street", "mean").fit(houses)
    >>> typical.transform(pd.DataFrame({"street": ["a", "new"], "area": [0, 0]})).area.tolist()
    [150.0, 300.0]
    """

    def __init__(self, by: Hashable, statistic: Any = "median") -> None:
        self.by = by
        self.statistic = statistic

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        keys = _keys(X, self.by)
        self.groups_ = keys.unique()
        grouped = X.drop(columns=[self.by]).groupby(self.groups_.get_indexer(keys))
        if self.statistic == "size":
            table, overall = grouped.size().to_frame("size"), pd.Series({"size": 0})
        else:
            table = grouped.agg(self.statistic)
            overall = X[table.columns].groupby(np.zeros(len(X))).agg(self.statistic).iloc[0]
        # The last row is the one that an unseen group's position, -1, picks.
        self.table_ = table.astype(float).reindex(range(len(table) + 1)).fillna(overall)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        check_is_fitted(self)
        positions = self.groups_.get_indexer(_keys(X, self.by))
        return self.table_.iloc[positions].set_axis(X.index, axis=0)


class PerGroup(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fit a transformer of the other columns, such as an imputer or a scaler, in each group.

    A group that was not seen, or had fewer than `min_rows` values in a column, uses a fit on all
    training rows. Rows whose `by` is missing are a group. The transformer must return a column for
    each column, and does not see the target.

    >>> from sklearn.impute import SimpleImputer
    >>> houses = pd.DataFrame({"street": ["a", "a", "b"], "front": [20, None, 90]})
    >>> PerGroup("street", SimpleImputer(), min_rows=1).fit_transform(houses).front.tolist()
    [20.0, 20.0, 90.0]
    """

    def __init__(self, by: Hashable, transformer: Any, min_rows: int = 5) -> None:
        self.by = by
        self.transformer = transformer
        self.min_rows = min_rows

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        keys, rest = _keys(X, self.by), X.drop(columns=[self.by])
        self.groups_ = keys.unique()
        self.overall_ = clone(self.transformer).fit(rest)
        self.fits_: dict[Any, Any] = {
            position: clone(self.transformer).fit(rows)
            for position, rows in rest.groupby(self.groups_.get_indexer(keys))
            if rows.count().min() >= self.min_rows
        }
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        check_is_fitted(self)
        positions, rest = self.groups_.get_indexer(_keys(X, self.by)), X.drop(columns=[self.by])
        positions[~np.isin(positions, list(self.fits_))] = -1
        values = np.empty(rest.shape)
        for position, rows in rest.groupby(positions).indices.items():
            values[rows] = self.fits_.get(position, self.overall_).transform(rest.iloc[rows])
        return pd.DataFrame(values, X.index, rest.columns)


def _keys(X: pd.DataFrame, by: Hashable) -> "pd.Index[Any]":
    keys = select(X, by).astype(object)
    index: pd.Index[Any] = pd.Index(keys.where(keys.notna(), np.nan), dtype=object)
    return index
