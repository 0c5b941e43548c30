import numpy as np
import pandas as pd
import pytest

from metafeatures import Dataset
from metafeatures.dataset.copies import copy_groups
from metafeatures.learners.folds import make_splits


def groups_of(X, y):
    data = Dataset(X, y, keep_order=True)
    return copy_groups(data.table, data.target)


def tables(seed):
    """Rows drawn independently, so that any repeat is by chance."""
    rng = np.random.default_rng(seed)
    state = rng.integers(40, size=600)
    noisy = rng.integers(2, size=600)
    levels = pd.DataFrame(rng.integers(3, size=(600, 3))).astype("category")
    return {
        "measurements": (rng.normal(size=(600, 4)), noisy),
        "one measurement": (levels.assign(income=rng.normal(size=600)), noisy),
        "many flags": (rng.integers(2, size=(600, 12)), noisy),
        "few categories": (levels, noisy),
        "nested codes": (np.c_[state, state // 4, state // 10, rng.integers(5, size=600)], noisy),
        "a lookup": (np.c_[state % 5, state % 5 * 2], state % 5 > 2),
        "ratings": (rng.integers(5, size=(600, 4)), noisy),
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", tables(0))
def test_repeats_that_chance_explains_are_not_copies(name, seed):
    assert groups_of(*tables(seed)[name]).tolist() == list(range(600))


@pytest.mark.parametrize("name", ["measurements", "one measurement", "many flags"])
def test_copies_share_a_group_and_a_fold(name):
    X, y = tables(0)[name]
    rows = np.tile(np.arange(600), 3)
    groups = groups_of(pd.DataFrame(X).iloc[rows].reset_index(drop=True), y[rows])
    assert (groups == groups[rows]).all()
    assert len(set(groups)) > 560
    splits = make_splits(y[rows], groups, stratified=True, n_splits=4)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(1800))
    assert not any(set(rows[train]) & set(rows[test]) for train, test in splits)


def test_a_single_copy_is_found_among_measurements_with_missing_cells():
    X, y = tables(0)["measurements"]
    X[0, 1] = np.nan
    X[7], y[7] = X[0], y[0]
    assert groups_of(X, y)[:9].tolist() == [0, 1, 2, 3, 4, 5, 6, 0, 7]
