"""An encoder for each categorical column, as the ``encoder`` of ``make_preprocessor``."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from metafeatures.arrays import Matrix
from metafeatures.encoders.codebooks import fit_codebook
from metafeatures.encoders.names import TWO_LEVELS


class ColumnEncoders(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Encodes each column of text as ``choices`` says, and any other as one of two levels.

    ``orders`` lists the levels of the columns whose order is not that of their text.
    """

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
        self.codebooks_, blocks = {}, []
        for name in X.columns:
            encoder, order = self.choices.get(name, TWO_LEVELS), (self.orders or {}).get(name, ())
            column = pd.Categorical(X[name], list(dict.fromkeys([*order, *sorted(set(X[name]))])))
            codebook, block = fit_codebook(encoder, column, y, task=self.task, seed=self.seed)
            self.codebooks_[name] = codebook
            blocks.append(block)
        return np.hstack(blocks)

    def transform(self, X: pd.DataFrame) -> Matrix:
        return np.hstack([codebook.encode(X[name]) for name, codebook in self.codebooks_.items()])

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        names = [f"{name}_{end}" for name, book in self.codebooks_.items() for end in book.suffixes]
        return np.array(names, dtype=object)
