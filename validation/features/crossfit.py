"""The values on which a feature is tested. No row's own target goes into them."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from metafeatures.arrays import Integers
from metafeatures.dataset import Task
from metafeatures.errors import InputError
from metafeatures.features import as_feature
from metafeatures.selection.stream import Selection, stream_select

from ..trials.examination import Values
from .problem import Problem

N_FOLDS = 5


class CrossFit:
    """One feature's fits on one problem, each made when it is first needed."""

    def __init__(self, feature: Any, problem: Problem) -> None:
        self.feature, self.problem = as_feature(feature), problem
        self.shuffle: Integers = np.random.default_rng(1).permutation(len(problem.y))

    @cached_property
    def in_sample(self) -> pd.DataFrame:
        """What a model would be trained on."""
        return self._fit_transform(self.problem.y)

    @cached_property
    def on_shuffled_target(self) -> pd.DataFrame:
        """The same, if each row had the target of its partner in `shuffle`."""
        y = self.problem.y
        return self._fit_transform(y.iloc[self.shuffle].set_axis(y.index))

    @property
    def uses_target(self) -> bool:
        """Whether it matters to the feature which row has which target."""
        return not self.in_sample.equals(self.on_shuffled_target)

    @cached_property
    def honest(self) -> pd.DataFrame:
        """Every row's values: cross-fitted if the feature uses the target, or else from one fit.

        Each fold is transformed by a fit on the next two of five, in a ring. If two folds were
        each fitted on the other, as in K-fold, a chance likeness between them would count twice,
        and a target encoding of noise would pass far more often than the test's level.
        """
        if not self.uses_target:
            return self.in_sample
        X, y, names = self.problem.X, self.problem.y, self.in_sample.columns
        folds, values = self._folds(), np.empty(self.in_sample.shape)
        for fold in range(N_FOLDS):
            steps_ahead = (folds - fold) % N_FOLDS
            held, train = steps_ahead == 0, (steps_ahead > 0) & (steps_ahead <= N_FOLDS // 2)
            fitted = clone(self.feature).fit(X[train], y[train])
            values[held] = fitted.transform(X[held]).reindex(columns=names)
        return pd.DataFrame(values, X.index, names)

    def values(self) -> Values:
        """The honest values on the tested rows, as the judge takes them."""
        tested = self.honest.iloc[self.problem.tested]
        return {self.problem.task: {name: tested[name].to_numpy() for name in tested.columns}}

    def _folds(self) -> Integers:
        """Each row's fold. A group stays whole.

        They are balanced, because a training mean tells of the rows that it leaves out.
        """
        groups = self.problem.groups
        if groups is None:
            groups = np.arange(len(self.shuffle))
        means = np.bincount(groups, self.problem.outcome) / np.bincount(groups)
        shuffled = pd.unique(groups[self.shuffle])
        order = shuffled[np.argsort(means[shuffled], kind="stable")]
        return np.argsort(order)[groups] % N_FOLDS

    def _fit_transform(self, y: "pd.Series[Any]") -> pd.DataFrame:
        values: pd.DataFrame = clone(self.feature).fit_transform(self.problem.X, y)
        return values


def select_features(
    features: Mapping[str, Any],
    X: Any,
    y: Any,
    *,
    task: Task | None = None,
    group: Hashable | None = None,
    **settings: Any,
) -> Selection:
    """Stream named features through the test, in order, with no ledger and no checks.

    Those that use the target are cross-fitted. `group` names the column that tells which rows are
    of one subject. `settings` go to `stream_select`.

    >>> from metafeatures import Feature
    >>> X = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=list("abc"))
    >>> select_features({name: Feature(name) for name in "ab"}, X, X.a + X.c).accepted
    ['a']
    """
    if not isinstance(features, Mapping):
        raise InputError("features must map each name to its Feature, in order of arrival.")
    problem = Problem.of(X, y, task, group=group)
    candidates = {name: CrossFit(feature, problem).honest for name, feature in features.items()}
    targets = problem.target_columns(problem.tested)
    usual: dict[str, Any] = {"ranked": False, "families": problem.groups}
    return stream_select(candidates, targets, **usual | settings)
