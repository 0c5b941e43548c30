"""Khiari, Moreira-Matias, Shaker, Ženko and Džeroski (2018), "MetaBags: bagged meta-decision trees
for regression"."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from metafeatures.arrays import Matrix, Vector
from metafeatures.errors import InputError
from metafeatures.learners.estimator import RawTableEstimator
from metafeatures.learners.training import read_training
from metafeatures.metabags.bag import Described, grow_bag
from metafeatures.metabags.checks import check_amount, check_counts
from metafeatures.metabags.landmarkers import LANDMARKERS
from metafeatures.metabags.transformer import RowMetaFeatures

BAG_SETTINGS = "n_trees", "max_samples", "min_leaf", "min_gain", "blend", "n_jobs", "seed"


class MetaBagsRegressor(RegressorMixin, RawTableEstimator):  # type: ignore[misc]
    """Weighs several regressors anew for each row, by the votes of trees on its meta-features.

    It takes raw tables, with missing cells, categories and dates. US patent 11,423,336 describes a
    similar method; see `docs/metabags.md`.

    Parameters
    ----------
    experts
        scikit-learn regressors: a list, a list of (name, regressor), or a dict. By default, support
        vector regression, projection pursuit, a random forest and gradient boosting.
    n_trees
        Each votes for one expert. A single tree is grown on all rows.
    max_samples
        The size of a tree's bootstrap sample as a share of the rows, kept from 30 to 10,000.
    min_leaf
        The distinct rows that a leaf needs. By default, the square root of the sample's size.
    min_gain
        The share of its node's squared error that a split must save.
    blend
        Blend the votes with the best fixed weights, in a proportion set by out-of-bag error.
    landmarkers, n_copies, noise, perturb_experts, cv, n_jobs, seed
        See `RowMetaFeatures`.

    Attributes
    ----------
    experts_ : dict
        The experts by name, fitted to all rows.
    expert_errors_ : Series
        Each expert's out-of-fold RMSE.
    stack_weights_ : Series
        The best fixed weights.
    tree_share_ : float
        How much of a row's weights comes from the votes; the rest is `stack_weights_`.
    meta_feature_importances_ : Series
        Each meta-feature's share of the error that splits saved, greatest first.
    transformer_ : RowMetaFeatures
        What computes the meta-features.
    """

    def __init__(
        self,
        experts: Any = None,
        *,
        n_trees: int = 300,
        max_samples: float = 1.0,
        min_leaf: int | None = None,
        min_gain: float = 0.02,
        blend: bool = True,
        landmarkers: Sequence[str] = tuple(LANDMARKERS),
        n_copies: int = 16,
        noise: float = 0.1,
        perturb_experts: bool = False,
        cv: Any = 5,
        n_jobs: int | None = None,
        seed: int = 0,
    ) -> None:
        self.experts = experts
        self.n_trees = n_trees
        self.max_samples = max_samples
        self.min_leaf = min_leaf
        self.min_gain = min_gain
        self.blend = blend
        self.landmarkers = landmarkers
        self.n_copies = n_copies
        self.noise = noise
        self.perturb_experts = perturb_experts
        self.cv = cv
        self.n_jobs = n_jobs
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        check_counts(self, n_trees=1, **({} if self.min_leaf is None else {"min_leaf": 1}))
        check_amount("max_samples", self.max_samples, at_most=1)
        check_amount("min_gain", self.min_gain, at_most=1)
        labelled = read_training(X, y, "regression")
        frame, target = labelled.frame, labelled.y
        transformer = RowMetaFeatures(**self._settings(RowMetaFeatures().get_params()))
        rows = transformer.fit_describe(frame, target)
        self.bag_ = grow_bag(rows, target, **self._settings(BAG_SETTINGS))
        self.transformer_, self.preprocessor_ = transformer, transformer.preprocessor_
        self.experts_, self.tree_share_ = transformer.experts_, self.bag_.tree_share

        experts, features = list(self.experts_), transformer.columns_.index
        errors = np.sqrt(np.mean((rows.predictions - target[:, None]) ** 2, axis=0))
        gains = np.sum([tree.gains(len(features)) for tree in self.bag_.trees], axis=0)
        importances = pd.Series(gains / (gains.sum() or 1), features.rename(None))
        self.expert_errors_ = pd.Series(errors, experts)
        self.stack_weights_ = pd.Series(self.bag_.stack, experts)
        self.meta_feature_importances_ = importances.sort_values(ascending=False, kind="stable")
        return self

    def predict(self, X: Any) -> Vector:
        return self._collect(X, lambda rows: self.bag_.predict(rows))

    def expert_weights(self, X: Any) -> pd.DataFrame:
        """For each row, the weight of each expert. They are 0 or more, and sum to 1."""
        weights = self._collect(X, lambda rows: self.bag_.weights(rows.features))
        return _labelled(weights, X, self.experts_)

    def expert_predictions(self, X: Any) -> pd.DataFrame:
        """For each row, what each expert predicts."""
        return _labelled(self._collect(X, lambda rows: rows.predictions), X, self.experts_)

    def meta_features(self, X: Any) -> pd.DataFrame:
        """For each row, what the trees read."""
        features = self._collect(X, lambda rows: rows.features)
        return _labelled(features, X, self.transformer_.columns_.index)

    def tree_text(self, number: int | None = None) -> str:
        """A tree as a line for each leaf: its conditions, its expert and its training rows.

        By default, a tree grown on all rows, which sums up the bag. `number` picks one that votes.
        """
        check_is_fitted(self)
        trees = self.bag_.trees
        if number is not None and number not in range(len(trees)):
            raise InputError(f"The trees are numbered 0 to {len(trees) - 1}, not {number!r}.")
        tree = self.bag_.whole_tree if number is None else trees[number]
        return tree.text(list(self.transformer_.columns_.index), list(self.experts_))

    def _settings(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}

    def _collect(self, X: Any, answer: Callable[[Described], Matrix]) -> Matrix:
        check_is_fitted(self)
        self.transformer_.n_jobs = self.n_jobs
        return np.concatenate([answer(rows) for rows in self.transformer_.describe(X)])


def _labelled(values: Matrix, X: Any, columns: Iterable[str]) -> pd.DataFrame:
    return pd.DataFrame(values, X.index if isinstance(X, pd.DataFrame) else None, list(columns))
