"""Faults that real tables bring out in AutoML and MetaBags alike."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor

import metafeatures as mf

ESTIMATORS = {
    "automl": lambda learner: mf.AutoMLRegressor(
        max_trials=1, learners=[learner], cv=3, progress=False
    ),
    "metabags": lambda learner: mf.MetaBagsRegressor([learner], n_trees=1, landmarkers=[], cv=3),
}


@pytest.fixture(params=ESTIMATORS)
def make(request):
    return ESTIMATORS[request.param]


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.normal(size=90), "paid": rng.random(90) < 0.5})
    return X, 2 * X["size"] + 50 * X["paid"] + rng.normal(size=90)


def test_copies_of_a_row_do_not_leak_across_folds(make):
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(100, 3)), (3, 1)), np.tile(rng.normal(size=100), 3)
    model = make(KNeighborsRegressor(1)).fit(X, y)
    errors = model.expert_errors_ if hasattr(model, "bag_") else -model.leaderboard_["score"]
    assert errors.min() > 0.9 * y.std()


def test_the_target_is_matched_by_label_and_may_be_missing(make, table):
    X, y = table
    expected = make(Ridge()).fit(X[1:], y[1:]).predict(X)
    untidy = y.mask(y.index == 0).sample(frac=1, random_state=0)
    np.testing.assert_allclose(make(Ridge()).fit(X, untidy).predict(X), expected)


def test_a_target_left_among_the_predictors_is_not_used(make, table):
    X, y = table
    expected = make(Ridge()).fit(X, y).predict(X)
    np.testing.assert_allclose(make(Ridge()).fit(X.assign(y=y), y).predict(X), expected)


def test_a_prediction_does_not_depend_on_other_rows_or_on_the_columns_order(make, table):
    X, y = table
    model = make(Ridge()).fit(X, y)
    new = pd.DataFrame({"paid": ["true", "unknown", "1"], "size": ["0.5", "?", "0.5"]})
    alone = model.predict(pd.DataFrame({"size": [0.5], "paid": [True]}))
    np.testing.assert_allclose(model.predict(new)[[0, 2]], [alone[0]] * 2)


def test_sparse_matrices_repeated_names_and_lists(make, table):
    X, y = table
    dense = X.to_numpy(float)
    expected = make(Ridge()).fit(dense, y).predict(dense)
    model = make(Ridge()).fit(sparse.csr_matrix(dense), y)
    np.testing.assert_allclose(model.predict(sparse.csr_matrix(dense)), expected)
    with pytest.raises(mf.InputError, match="same name"):
        make(Ridge()).fit(X.set_axis(["a", "a"], axis=1), y)
    with pytest.raises(mf.InputError, match="'tags' holds nested values"):
        make(Ridge()).fit(X.assign(tags=[[1, 2]] * 90), y)


@pytest.mark.parametrize(("signal", "low", "high"), [(3, 0, 0.65), (0, 0.9, 1.1)])
def test_a_very_wide_table_is_screened_inside_each_fold(signal, low, high):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 3000))
    y = signal * X[:, 2500] + rng.normal(size=150)
    model = mf.AutoMLRegressor(max_trials=1, cv=3, progress=False).fit(X, y)
    assert low < -model.validation_score_ / y.std() < high
