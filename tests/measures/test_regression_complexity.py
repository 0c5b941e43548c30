import numpy as np
import pytest
from problexity import regression as problexity
from scipy.stats import spearmanr
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import minmax_scale

import metafeatures as mf
from metafeatures import Dataset, Undefined
from metafeatures.catalogue.registry import groups, load_measure


def make_table(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(120, 5))
    return X, X @ [3, -1, 0.5, 0, 0] + X[:, 3] ** 2 + rng.normal(size=120) * seed / 2


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", ["c1", "c2", "c3", "c4", "l1", "l2", "s1", "s2", "s3", "t2"])
def test_values_match_problexity(name, seed):
    X, y = make_table(seed)
    expected = getattr(problexity, name)(X, y)
    assert load_measure(f"reg_{name}")(Dataset(X, y)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "model"),
    [("reg_l3", LinearRegression()), ("reg_s4", KNeighborsRegressor(n_neighbors=1))],
)
def test_errors_on_synthetic_rows_match_scikit_learn(name, model):
    X, y = make_table(1)
    X = np.hstack([X, X[:, :2] > 0, X[:, :2] <= 0])
    rows = minmax_scale(np.c_[X, y])[np.argsort(y)]
    points = rows[:-1] + np.random.default_rng(5).random((119, 1)) * np.diff(rows, axis=0)
    errors = model.fit(rows[:, :-1], rows[:, -1]).predict(points[:, :-1]) - points[:, -1]
    assert load_measure(name)(Dataset(X, y, seed=5)) == pytest.approx(np.mean(errors**2))


def test_tied_values_share_a_rank_and_constant_columns_are_left_out():
    X, y = map(np.round, make_table(1))
    expected = np.mean([abs(spearmanr(column, y)[0]) for column in X.T])
    data = Dataset(np.c_[X, np.ones(120)], y, task="regression")
    assert load_measure("reg_c2")(data) == pytest.approx(expected)


def test_large_offsets_lose_nothing():
    X, y = (np.round(part * 1024) / 1024 for part in make_table(2))
    for name in groups()["regression"]:
        near, far = (Dataset(X + shift, y + shift, keep_order=True) for shift in (0, 1e9))
        assert load_measure(name)(far) == pytest.approx(load_measure(name)(near), 1e-9), name


def test_wide_tables_with_gaps_have_every_value():
    X = np.random.default_rng(0).normal(size=(4, 30))
    X[0, :5] = X[:, 7] = np.nan
    assert mf.extract(X, [0.1, 0.7, 0.7, 0.3], measures="regression").notna().all()


@pytest.mark.parametrize(
    ("X", "y", "names", "reason"),
    [
        ([[1], [2]], [0.5, 0.5], "c1 c2 c3 c4 l1 l2 l3 s1 s2 s3 s4", "target is constant"),
        ([[1], [1]], [0.5, 1.5], "c1 c2 c3 c4", "every column is constant"),
    ],
)
def test_undefined_values_say_why(X, y, names, reason):
    for name in names.split():
        with pytest.raises(Undefined, match=reason):
            load_measure(f"reg_{name}")(Dataset(X, y, task="regression"))
