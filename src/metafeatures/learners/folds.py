"""Split rows for validation, with the copies of a row on one side."""

import warnings
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

from metafeatures.arrays import Integers

Split: TypeAlias = tuple[Integers, Integers]


def make_splits(
    y: NDArray[Any],
    groups: Integers,
    *,
    stratified: bool,
    n_splits: int,
    n_repeats: int = 1,
    seed: int = 0,
) -> list[Split]:
    """The training and test rows of each shuffled fold. `groups` come from `copy_groups`.

    There are fewer folds if there are fewer groups, and none if there is only one.

    >>> y, groups = np.zeros(4), np.array([0, 1, 0, 1])
    >>> sorted(test.tolist() for _, test in make_splits(y, groups, stratified=False, n_splits=2))
    [[0, 2], [1, 3]]
    """
    _, first_rows, groups = np.unique(groups, return_index=True, return_inverse=True)
    if (n_splits := min(n_splits, len(first_rows))) < 2:
        return []
    labels = np.unique(y[first_rows], return_inverse=True)[1]
    can_stratify = stratified and np.bincount(labels).max() >= n_splits
    splitter = RepeatedStratifiedKFold if can_stratify else RepeatedKFold
    folds = splitter(n_splits=n_splits, n_repeats=n_repeats, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
        held_out = [np.isin(groups, test) for _, test in folds.split(labels, labels)]
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in held_out]
