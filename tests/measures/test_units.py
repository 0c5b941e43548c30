"""Measures that are free of units by definition stay so on tables full of ties."""

import numpy as np
import pandas as pd
import pytest

import metafeatures as mf
from metafeatures.shared import make_folds, nearest_neighbour

UNIT_FREE = (
    "model-based,concept,regression,info-theory,best_node,worst_node,random_node,elite_nn,"
    "naive_bayes,linear_discr,linear_regr,nr_outliers,nr_cor_attr,sparsity,f4,l1,l2,l3,n1,t1"
)


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("seed", range(3))
def test_ties_hold_in_any_units(task, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, [2, 3, 9, 40, 200], (150, 5)) / 10
    y = (X[:, 2] * 4 + X[:, 0] * 10).round() + rng.integers(0, 2, 150)
    moved = (X + rng.normal(size=5) * 100) * 10 ** rng.uniform(-8, 8, 5)
    before = mf.extract(X, y, task=task, measures=UNIT_FREE)
    after = mf.extract(moved, (y + 7.7) * 0.37, task=task, measures=UNIT_FREE)
    pd.testing.assert_series_equal(before, after, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("n_columns", [1, 6])
def test_the_first_of_equally_near_rows_is_the_neighbour(n_columns):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 150 if n_columns == 1 else 3, (300, n_columns))
    data = mf.Dataset(X, rng.normal(size=300))
    folds = make_folds(data, 3, True, 1.0)
    squares = ((data.numeric[:, None] - data.numeric) ** 2).sum(axis=2)
    first = np.where(folds.of_row[:, None] == folds.of_row, np.inf, squares).argmin(axis=1)
    assert nearest_neighbour(folds).values.tolist() == data.target[first].tolist()
