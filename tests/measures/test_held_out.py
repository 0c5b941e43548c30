import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata
from sklearn import linear_model
from sklearn.kernel_ridge import KernelRidge as ExactKernelRidge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor

from metafeatures import Dataset
from metafeatures.errors import Undefined
from metafeatures.numerics import midranks, squash
from metafeatures.shared import (
    BoostedTrees,
    Forest,
    KernelRidge,
    Neighbours,
    Ridge,
    held_out_error,
    held_out_predictions,
    standard_sample,
)
from metafeatures.shared.quick_models.ridge import PENALTIES

QUICK_MODELS = [Ridge(), KernelRidge(), Neighbours(), BoostedTrees(), Forest()]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_midranks_are_scipys(rng):
    X = rng.integers(5, size=(40, 3)).astype(float)
    np.testing.assert_array_equal(midranks(X), rankdata(X, axis=0) - 0.5)


def test_ridge_predicts_each_row_as_a_fit_without_it_does(rng):
    X, Y = rng.normal(size=(30, 4)), rng.normal(size=(30, 2))
    X -= X.mean(axis=0)
    model = linear_model.Ridge(3.0, fit_intercept=False)
    np.testing.assert_allclose(Ridge(3.0)(X, Y), cross_val_predict(model, X, Y, cv=LeaveOneOut()))


def test_kernel_ridge_is_exact_when_every_row_is_a_landmark(rng):
    X = rng.normal(size=(30, 4))
    y = np.sin(X[:, 0]) + rng.normal(size=30) / 3
    gamma = 0.5 / squash(X).var(axis=0).sum()
    models = (ExactKernelRidge(alpha=p / 30, kernel="rbf", gamma=gamma) for p in PENALTIES)
    exact = [cross_val_predict(model, squash(X), y, cv=LeaveOneOut()) for model in models]
    best = min(exact, key=lambda predicted: np.square(predicted - y).sum())
    np.testing.assert_allclose(KernelRidge()(X, y[:, None])[:, 0], best, atol=1e-3)


def test_neighbours_by_hand():
    X, Y = np.array([[0.0], [1], [50], [51]]), np.array([[1.0], [2], [4], [8]])
    assert Neighbours(2)(midranks(X), Y).ravel().tolist() == [3, 2.5, 5, 3]


def test_one_tree_splits_as_scikit_learns_does(rng):
    X = rng.integers(6, size=(600, 4)).astype(float)
    y = (X[:, 0] > 2) * X[:, 1] + X[:, 2] / 2 + rng.normal(size=600)
    predicted, test = (
        BoostedTrees(3, 1, 1.0)(midranks(X), y[:, None])[:, 0],
        np.arange(600) % 3 == 0,
    )
    tree = DecisionTreeRegressor(max_depth=3, min_samples_leaf=3).fit(X[~test], y[~test])
    sizes = tree.tree_.n_node_samples[tree.apply(X[test])]
    np.testing.assert_allclose(predicted[test], tree.predict(X[test]) * sizes / (sizes + 1))


def test_the_error_of_classes_comes_from_the_auc(rng):
    X = rng.normal(size=(90, 2))
    data = Dataset(X, np.where(X[:, 0] + rng.normal(size=90) > 0.5, "yes", "no"))
    area = roc_auc_score(standard_sample(data).Y > 0, held_out_predictions(data, Ridge()))
    assert held_out_error(data, Ridge()) == pytest.approx(2 * (1 - area))


@pytest.mark.parametrize("model", [*QUICK_MODELS, ExtraTreeRegressor()], ids=repr)
def test_nothing_is_learned_from_noise_even_with_each_row_three_times(model, rng):
    X, y = rng.normal(size=(300, 5)), rng.normal(size=300)
    assert held_out_error(Dataset(np.tile(X, (3, 1)), np.tile(y, 3)), model) > 0.97


@pytest.mark.parametrize("model", [*QUICK_MODELS, ExtraTreeRegressor()], ids=repr)
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_errors_are_free_of_layout_and_units(model, task, rng):
    X = pd.DataFrame(rng.integers(7, size=(200, 3)) / 10).assign(kind=rng.choice([*"abc"], 200))
    y = X[0] * 9 + (X["kind"] == "a") + rng.normal(size=200)
    y = y if task == "regression" else y.round().clip(1, 3)
    X.loc[::9, 1] = np.nan
    changed = X.copy()
    changed[[0, 1, 2]] = X[[0, 1, 2]] * [1024, 0.003, 7] + [1e5, -3, 0.1]
    before, after = Dataset(X, y, task=task), Dataset(changed.iloc[::-1, ::-1], y * 3, task=task)
    assert held_out_error(before, model) == pytest.approx(held_out_error(after, model), rel=1e-6)
    assert held_out_error(before, model) < 0.9


def test_the_sample_is_bounded(rng):
    X, Y = standard_sample(
        Dataset(rng.normal(size=(11_000, 120)), rng.choice([*"abcdefghi"], 11_000))
    )
    assert (X.shape, Y.shape) == ((2500, 100), (2500, 6))


@pytest.mark.parametrize(
    ("X", "y", "reason"),
    [
        ([[i] for i in range(9)], [0, 1, 1] * 3, "20 different rows"),
        ([[i] for i in range(30)], ["a"] * 30, "target is constant"),
        ([[1.0]] * 30, np.linspace(0, 1, 30), "no column varies"),
    ],
)
def test_tables_with_nothing_to_learn_give_a_reason(X, y, reason):
    with pytest.raises(Undefined, match=reason):
        held_out_error(Dataset(X, y), Ridge())
