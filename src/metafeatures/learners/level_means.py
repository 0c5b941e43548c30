"""Keep what a column of many levels says about the target, which its indicators lose."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from metafeatures.arrays import Integers, Matrix
from metafeatures.dataset.copies import group_copies
from metafeatures.learners.folds import make_splits
from metafeatures.numerics import commonest_indicators

MAX_CLASSES = 8
PRIOR_ROWS = 5
N_SPLITS = 5


class LevelMeans(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Beside each text column of over `max_levels` levels, adds its levels' mean targets.

    Among many classes, the commonest `MAX_CLASSES` get a column each. `fit_transform` gives a
    training row the means of other folds, so that it sees neither its own target nor a copy's.
    """

    def __init__(self, task: str, max_levels: int, seed: int = 0) -> None:
        self.task = task
        self.max_levels = max_levels
        self.seed = seed

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any) -> pd.DataFrame:
        self.names_in_, self.means_ = list(X.columns), {}
        coded = {name: pd.factorize(cells) for name, cells in X.items() if cells.dtype != float}
        wide = {name: pair for name, pair in coded.items() if len(pair[1]) > self.max_levels}
        if not wide:
            return X
        classifies = self.task == "classification"
        y = pd.factorize(np.ravel(y), sort=True)[0] if classifies else np.ravel(y).astype(float)
        targets = commonest_indicators(y, MAX_CLASSES) if classifies else y[:, None]
        targets = targets - targets.mean(axis=0)
        numbers = X.drop(columns=list(coded)).to_numpy(float)
        groups = group_copies([*numbers.T, y], [codes for codes, _ in coded.values()])
        splits = make_splits(y, groups, stratified=classifies, n_splits=N_SPLITS, seed=self.seed)
        blocks = []
        for name, (codes, levels) in wide.items():
            self.means_[name] = pd.Index(levels), _means(codes, targets, len(levels))
            blocks.append(np.zeros_like(targets))
            for train, test in splits:
                blocks[-1][test] = _means(codes[train], targets[train], len(levels))[codes[test]]
        return self._beside(X, blocks)

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        known = self.means_.items()
        return self._beside(X, [means[levels.get_indexer(X[n])] for n, (levels, means) in known])

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        widths = {name: means.shape[1] for name, (_, means) in self.means_.items()}
        added = [f"{name} <mean {i}>" for name, width in widths.items() for i in range(width)]
        return np.array([*self.names_in_, *added], dtype=object)

    def _beside(self, X: pd.DataFrame, blocks: list[Matrix]) -> pd.DataFrame:
        if not blocks:
            return X
        names = self.get_feature_names_out()[X.shape[1] :]
        return pd.concat([X, pd.DataFrame(np.hstack(blocks), X.index, names)], axis=1)


def _means(codes: Integers, centred: Matrix, n_levels: int) -> Matrix:
    """A row for each level, shrunk towards 0, and a last row of 0 for any new level."""
    sums = np.column_stack([np.bincount(codes, column, n_levels + 1) for column in centred.T])
    means: Matrix = sums / (np.bincount(codes, minlength=n_levels + 1)[:, None] + PRIOR_ROWS)
    return means
