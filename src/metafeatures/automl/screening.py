"""Cut a very wide table down to the columns that say most about the target."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

TOO_WIDE, KEPT_COLUMNS = 1000, 300
SCREENED_ROWS = 2000


def is_too_wide(X: pd.DataFrame) -> bool:
    return X.shape[1] > TOO_WIDE


class ColumnScreen(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the categories, and the `KEPT_COLUMNS` numeric ones best correlated with the target.

    It is fitted inside each fold, since screening all rows would flatter every trial.
    """

    def __init__(self, task: str) -> None:
        self.task = task

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        is_numeric = (X.dtypes == np.float64).to_numpy()
        rows = np.arange(0, len(X), -(-len(X) // SCREENED_ROWS))
        numbers, y = X.iloc[rows, is_numeric].to_numpy(), np.asarray(y)[rows]
        targets = y[:, None] == np.unique(y) if self.task == "classification" else y[:, None]
        centred = np.nan_to_num(numbers - np.nanmean(numbers, axis=0))
        covariances = centred.T @ (targets - targets.mean(axis=0))
        squares = np.einsum("ij,ij->j", centred, centred)
        strength = np.square(covariances).sum(axis=1) / np.where(squares > 0, squares, np.inf)
        weakest = np.flatnonzero(is_numeric)[np.argsort(-strength, kind="stable")[KEPT_COLUMNS:]]
        self.positions_ = np.delete(np.arange(X.shape[1]), weakest)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X.iloc[:, self.positions_]
