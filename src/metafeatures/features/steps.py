"""Turn the shorthands for a transformer into steps, and pass named columns between them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from metafeatures.errors import InputError, unknown_name
from metafeatures.seeding import seeded

Columns: TypeAlias = Any
"""A Series or a DataFrame whose index counts from 0, or a `Sparse`."""


class Sparse(NamedTuple):
    """Named columns that stay sparse until a step needs them dense."""

    matrix: Any
    names: Any

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.matrix.shape)


class Step(ABC):
    """One stage of a feature. It owns a private copy of whatever it fits."""

    def fit_transform(self, data: Columns, y: Any) -> Columns:
        return self.transform(data)

    @abstractmethod
    def transform(self, data: Columns) -> Columns: ...


def build(transformer: Any) -> Step:
    """An unfitted step for nothing, a function, an estimator, a list or a pair."""
    if transformer is None:
        return Chain([])
    if isinstance(transformer, list):
        return Chain(list(map(build, transformer)))
    if isinstance(transformer, tuple) and len(transformer) == 2 and is_selection(transformer[0]):
        return Subset(transformer[0], build(transformer[1]))
    if isinstance(transformer, type):
        name = transformer.__name__
        raise InputError(f"The transformer {name} is a class. Give an instance: {name}().")
    if hasattr(transformer, "fit") and hasattr(transformer, "transform"):
        return Estimator(transformer)
    if callable(transformer):
        return Function(transformer)
    raise InputError(
        f"{transformer!r:.80} is no transformer. Give None, a function, an object with fit and "
        "transform, a list of these, or a pair (columns, transformer)."
    )


def is_selection(columns: Any) -> bool:
    """Whether it is a column's name, or a list of different ones."""
    if isinstance(columns, list | tuple | pd.Index):
        names = all(isinstance(name, str | int | np.integer) for name in columns)
        return names and 0 < len(columns) == len(set(columns))
    return isinstance(columns, str | int | np.integer)


def names_in(columns: Any) -> list[Hashable]:
    """A selection, as a list."""
    return list(columns) if isinstance(columns, list | tuple | pd.Index) else [columns]


def select(frame: pd.DataFrame, columns: Any) -> Columns:
    """A copy of one column as a Series, or of a list of columns as a DataFrame."""
    names = names_in(columns)
    for name in names:
        if name not in frame.columns:
            raise unknown_name("column", name, frame.columns)
    chosen = frame[names].reset_index(drop=True)
    if chosen.shape[1] != len(names):
        raise InputError(f"Several columns are named {chosen.columns.value_counts().idxmax()!r}.")
    return chosen if isinstance(columns, list | tuple | pd.Index) else chosen[columns].copy()


def to_frame(data: Columns) -> pd.DataFrame:
    """The columns as a dense table."""
    if isinstance(data, Sparse):
        return pd.DataFrame(data.matrix.toarray(), columns=data.names)
    return data if isinstance(data, pd.DataFrame) else pd.DataFrame(data)


class Chain(Step):
    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = steps

    def fit_transform(self, data: Columns, y: Any) -> Columns:
        for step in self.steps:
            data = step.fit_transform(data, y)
        return data

    def transform(self, data: Columns) -> Columns:
        for step in self.steps:
            data = step.transform(data)
        return data


class Function(Step):
    def __init__(self, function: Any) -> None:
        self.function = function

    def transform(self, data: Columns) -> Columns:
        given = to_frame(data) if isinstance(data, Sparse) else data
        return _labelled(self.function(given), data)


class Estimator(Step):
    def __init__(self, estimator: Any) -> None:
        self.estimator = clone(estimator, safe=False)
        if isinstance(self.estimator, BaseEstimator):
            seeded(self.estimator, 0)

    def fit_transform(self, data: Columns, y: Any) -> Columns:
        given = self._given(data)
        if hasattr(self.estimator, "fit_transform"):
            return self._returned(self.estimator.fit_transform(given, y), data)
        self.estimator.fit(given, y)
        return self.transform(data)

    def transform(self, data: Columns) -> Columns:
        return self._returned(self.estimator.transform(self._given(data)), data)

    def _given(self, data: Columns) -> Columns:
        first = self.estimator
        while isinstance(first, Pipeline):
            first = first[0]
        takes = get_tags(first if isinstance(first, BaseEstimator) else BaseEstimator()).input_tags
        if isinstance(data, Sparse) and takes.sparse:
            return data.matrix
        frame = to_frame(data)
        # Text vectorisers take one column, not a table.
        return frame.iloc[:, 0] if frame.shape[1] == 1 and not takes.two_d_array else frame

    def _returned(self, result: Any, data: Columns) -> Columns:
        try:
            names = self.estimator.get_feature_names_out()
        except AttributeError:
            names = None
        columns = _labelled(result, data, names)
        if isinstance(data, pd.Series) and isinstance(columns, pd.DataFrame):
            return columns.iloc[:, 0] if columns.shape[1] == 1 else columns
        return columns


class Subset(Step):
    """Changes some columns, and passes the rest on."""

    def __init__(self, columns: Any, step: Step) -> None:
        self.columns, self.step = columns, step

    def fit_transform(self, data: Columns, y: Any) -> Columns:
        frame = to_frame(data)
        return self._merged(frame, self.step.fit_transform(select(frame, self.columns), y))

    def transform(self, data: Columns) -> Columns:
        frame = to_frame(data)
        return self._merged(frame, self.step.transform(select(frame, self.columns)))

    def _merged(self, frame: pd.DataFrame, result: Columns) -> pd.DataFrame:
        names, changed = names_in(self.columns), to_frame(result)
        rest = frame.drop(columns=names)
        if changed.shape[1] != len(names):
            return pd.concat([rest, changed], axis=1)
        if set(changed.columns) != set(names):
            changed = changed.set_axis(names, axis=1)
        return pd.concat([rest, changed], axis=1)[frame.columns]


class Borrowed(BaseEstimator):  # type: ignore[misc]
    """A `ballet.Feature` as a transformer. Ballet's own code runs it."""

    def __init__(self, feature: Any) -> None:
        self.feature = feature

    def fit(self, X: pd.DataFrame, y: Any = None) -> "Borrowed":
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> Any:
        feature = deepcopy(self.feature)
        if callable(feature.input):  # It has chosen these columns already.
            feature.input = list(X.columns)
        self.pipeline_ = feature.as_feature_engineering_pipeline()
        return self.pipeline_.fit_transform(X, y)

    def transform(self, X: pd.DataFrame) -> Any:
        return self.pipeline_.transform(X)


class RowCountError(InputError):
    """A step did not return a row for each row."""


def _labelled(result: Any, given: Columns, names: Any = None) -> Columns:
    """What a step returned, with names for its columns and its rows in the order given."""
    n_rows = given.shape[0]
    if not isinstance(result, pd.Series | pd.DataFrame | pd.Categorical) and not issparse(result):
        result = np.asarray(result)
    if result.ndim not in (1, 2) or result.shape[0] != n_rows:
        what = f"shape {result.shape}" if result.ndim else f"{result.item()!r:.40}"
        raise RowCountError(f"A step was given {n_rows:,} rows, and returned {what}.")
    if isinstance(result, pd.Series | pd.DataFrame):
        rows = pd.RangeIndex(n_rows)
        if not result.index.equals(rows) and set(result.index) == set(rows):
            result = result.sort_index()  # The step sorted or grouped them.
        return result.set_axis(rows, axis=0)
    if result.ndim == 1:
        return pd.Series(result, name=given.name if isinstance(given, pd.Series) else None)
    if issparse(result):
        return Sparse(result, names)
    if names is None and result.shape[1] == math.prod(given.shape[1:]):
        names = to_frame(given).columns
    return pd.DataFrame(result, columns=names)
