"""The preprocessing that a configuration asks for, fitted to the training rows of one fold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.decomposition import PCA
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import MissingIndicator
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import (
    OrdinalEncoder,
)

from metafeatures.arrays import Matrix, Vector
from metafeatures.automl.screening import ColumnScreen, is_too_wide
from metafeatures.dataset import Dataset, Task
from metafeatures.encoders.columns import ColumnEncoders
from metafeatures.encoders.names import ADVISED, TWO_LEVELS, check_name
from metafeatures.learners.preprocessing import MAX_LEVELS, by_column_type, numeric_preprocessor
from metafeatures.seeding import seeded

CHOICES = {
    "imputation": ("median", "mean", "histogram", "none"),
    "scaling": ("standard", "squashed", "quantile", "none"),
    "encoding": ("mixed", "native", "impact", "advice", *ADVISED),
    "new_levels": ("neutral", "sampled"),
}
"""The first of each is the default. ``pca``, the share of variance to keep, is None by default."""
LEVEL_CAP = 1000


@dataclass(frozen=True, eq=False)
class Preprocessor:
    """Fitted steps. Equal keys mean equal output, so that models can share it."""

    key: str
    steps: list[Any]

    def transform(self, X: Any) -> Any:
        for step in self.steps:
            X = step.transform(X)
        return X


def fit_steps(steps: list[Any], X: Any, y: NDArray[Any]) -> tuple[list[Any], Any, NDArray[Any]]:
    """The steps that apply to new rows, and the training rows. A resampler changes only those."""
    kept = []
    for step in steps:
        if hasattr(step, "fit_resample"):
            X, y = step.fit_resample(X, y)
        else:
            X = step.fit_transform(X, y)
            kept.append(step)
    return kept, X, np.asarray(y)


def own_steps(pipeline: Any, settings: Mapping[str, Any], seed: int) -> list[Any]:
    """The unfitted steps of the user's transformer or pipeline."""
    pipeline = seeded(clone(pipeline).set_params(**settings), seed)
    named = getattr(pipeline, "steps", [("", pipeline)])
    return [step for _, step in named if step is not None and step != "passthrough"]


def built_in_steps(
    settings: Mapping[str, Any], X: pd.DataFrame, y: NDArray[Any], task: Task, seed: int
) -> list[Any]:
    """The unfitted steps for these training rows, whose columns are floats and categories."""
    chosen = {name: settings.get(name, options[0]) for name, options in CHOICES.items()}
    for name, choice in chosen.items():
        check_name(name, choice, CHOICES[name])
    pca = settings.get("pca")
    imputation = "median" if pca and chosen["imputation"] == "none" else chosen["imputation"]
    scaling = "standard" if pca and chosen["scaling"] == "none" else chosen["scaling"]
    drawn = make_union(HistogramImputer(), MissingIndicator(error_on_new=False))
    numbers = numeric_preprocessor(drawn if imputation == "histogram" else imputation, scaling)
    encoder = _encoder(chosen["encoding"], settings.get("kind"), X, y, task, seed)
    if chosen["new_levels"] == "sampled":
        steps = [by_column_type(numbers, make_pipeline(LevelSampler(), encoder))]
        steps.append(VarianceThreshold())
    else:
        steps = [by_column_type(numbers, encoder)]
    screens = [ColumnScreen(task)] if is_too_wide(X) else []
    return screens + steps + ([PCA(pca, svd_solver="full")] if pca else [])


def _encoder(name: str, kind: Any, X: pd.DataFrame, y: Any, task: Task, seed: int) -> Any:
    if name == "native":
        return OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
    levels = {str(key): column for key, column in X.select_dtypes("category").items()}
    if name == "advice" and levels:
        from metafeatures.encoders.advice import advise  # It brings numba, which is slow to load.

        return advise(Dataset(X, y, task=task, seed=seed), kind or "any", try_top=False).encoder

    def choose(n_levels: int) -> str:
        if name == "impact":
            return "in_sample_target"
        if n_levels <= 2:
            return TWO_LEVELS
        return name if name != "mixed" else "one_hot" if n_levels <= MAX_LEVELS else "target"

    choices = {key: choose(column.nunique()) for key, column in levels.items()}
    orders = {key: list(column.cat.categories) for key, column in levels.items()}
    return ColumnEncoders(choices, orders, task, seed)


def _draws(X: pd.DataFrame, column: int) -> Vector:
    """A uniform draw for each row that depends on its cells alone, so predictions repeat."""
    hashes = pd.util.hash_pandas_object(X, index=False).to_numpy()
    return np.asarray((pd.util.hash_array(hashes + np.uint64(column)) >> np.uint64(11)) / 2**53)


class HistogramImputer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fills each missing cell with a draw from the histogram of its column's training values."""

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.histograms_ = [np.histogram(column.dropna(), "sturges") for _, column in X.items()]
        return self

    def transform(self, X: pd.DataFrame) -> Matrix:
        filled = X.to_numpy(float, copy=True)
        for position, (counts, edges) in enumerate(self.histograms_):
            if (missing := np.isnan(filled[:, position])).any():
                shares = np.r_[0, counts.cumsum()] / max(counts.sum(), 1)
                filled[missing, position] = np.interp(_draws(X[missing], position), shares, edges)
        return filled


class LevelSampler(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Pools the levels beyond the cap, and replaces a new one with a training row's."""

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        self.counts_ = {name: column.astype(object).value_counts() for name, column in X.items()}
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        fixed = {}
        for position, (name, counts) in enumerate(self.counts_.items()):
            ranks = counts.index.get_indexer(pd.Index(X[name], dtype=object))
            if (new := ranks < 0).any():
                draws = _draws(X[new], position) * counts.sum()
                ranks[new] = counts.cumsum().searchsorted(draws, side="right")
            fixed[name] = counts.index.to_numpy()[np.minimum(ranks, LEVEL_CAP - 1)]
        return pd.DataFrame(fixed, X.index, dtype=object)
