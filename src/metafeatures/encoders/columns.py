"""An encoder for each categorical column, as the ``encoder`` of ``make_preprocessor``."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from metafeatures.arrays import Integers, Matrix
from metafeatures.dataset.copies import group_copies
from metafeatures.encoders.codebooks import TrainingTarget, encode_column, indicators_beside_means
from metafeatures.encoders.names import BOTH, TWO_LEVELS


class ColumnEncoders(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Encodes each column of text as ``choices`` says, and any other as one of two levels.

    ``orders`` lists the levels of the columns whose order is not that of their text. Columns of
    floats give no output: they only tell the copies of a row from rows that share their levels.
    """

    reads_whole_rows = True

    def __init__(
        self,
        choices: Mapping[str, str],
        orders: Mapping[str, Sequence[str]] | None = None,
        task: str = "classification",
        seed: int = 0,
    ) -> None:
        self.choices = choices
        self.orders = orders
        self.task = task
        self.seed = seed

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> Matrix:
        columns = {name: self._ordered(X[name]) for name in X if X[name].dtype != np.float64}
        # In a lone column, equal rows are what a level is.
        copies = _copies(X, y, columns) if X.shape[1] > 1 else None
        target = TrainingTarget(y, self.task, copies, self.seed)
        encoders = {name: self.choices.get(str(name), TWO_LEVELS) for name in columns}
        paired = [len(columns[name].categories) for name in columns if encoders[name] == BOTH]
        n_beside = indicators_beside_means(len(X), paired)
        fitted = [
            (name, encoded)
            for name, column in columns.items()
            for encoded in encode_column(encoders[name], column, target, n_beside)
        ]
        self.codebooks_ = [(name, encoded.codebook) for name, encoded in fitted]
        return np.hstack([np.empty((len(X), 0)), *(encoded.training() for _, encoded in fitted)])

    def transform(self, X: pd.DataFrame) -> Matrix:
        blocks = (codebook.encode(X[name]) for name, codebook in self.codebooks_)
        return np.hstack([np.empty((len(X), 0)), *blocks])

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        names = pd.Series(
            [f"{name}_{end}" for name, book in self.codebooks_ for end in book.suffixes],
            dtype=object,
        )
        # A level may be called "target", like the column of means beside its indicator.
        repeats = names.groupby(names).cumcount()
        return np.array(
            [f"{n}_{k + 1}" if k else n for n, k in zip(names, repeats, strict=True)], object
        )

    def _ordered(self, column: "pd.Series[Any]") -> pd.Categorical:
        codes, found = pd.factorize(column)
        order = dict.fromkeys([*(self.orders or {}).get(str(column.name), ()), *sorted(found)])
        levels = pd.Index(order, dtype=object)
        return pd.Categorical.from_codes(levels.get_indexer(found)[codes], levels)


def _copies(X: pd.DataFrame, y: Any, columns: Mapping[Any, pd.Categorical]) -> Integers:
    numbers = [column.to_numpy() for name, column in X.items() if name not in columns]
    target = pd.factorize(np.asarray(y))[0]
    return group_copies([*numbers, target], [column.codes for column in columns.values()])
